#include "engine/evolution/apply_constraints.hpp"

#include <algorithm>
#include <array>

#include "engine/core/color.hpp"
#include "engine/evolution/make_constraints.hpp"
#include "engine/geometry/gene_conversion.hpp"
#include "engine/operators/batch.hpp"
#include "engine/optimizer/least_squares.hpp"

namespace likeness::engine {
namespace {

/// Whether a gene that is on the grid meets `Grid::max_overhang`.
bool is_within_overhang(const Gene& gene, const Constraints& constraints) {
  return compute_overhang(get_bounds(gene), constraints.canvas,
                          constraints.canvas * constraints.grid.max_overhang) <= 0;
}

Color compute_mean_color(const Image& image) {
  std::array<std::uint64_t, 3> sums{};
  for (const Color pixel : image.pixels) {
    sums = {sums[0] + pixel.r, sums[1] + pixel.g, sums[2] + pixel.b};
  }
  const std::size_t count = image.pixels.size();
  const auto get_mean = [&](int c) {
    return static_cast<std::uint8_t>((sums[c] + count / 2) / count);
  };
  return {get_mean(0), get_mean(1), get_mean(2)};
}

/// In order of precedence: `settings.background`, none for a transparent target, the genome's
/// opaque background, the target's mean colour.
Color choose_initial_background(const std::optional<Genome>& genome, const Target& target,
                                const Settings& settings, const Constraints& constraints) {
  if (settings.background) return settings.background->a == 0 ? clear_color : *settings.background;
  if (target.image.has_transparency()) return clear_color;
  Paint<float> paint =
      to_paint(genome && genome->background.a == 255 ? genome->background
                                                     : compute_mean_color(target.image));
  snap_to_palette(paint.color, constraints);
  return to_color(paint);
}

/// False if `gene` cannot meet the constraints.
bool constrain_gene(Gene& gene, const Stage& stage, const Constraints& constraints) {
  if (!std::ranges::contains(stage.kinds, gene.kind)) return false;
  if (gene.vertices != 0 && gene.vertices != stage.vertices) return false;
  const StageConstraints& layer = constraints.layers[gene.layer];
  snap_to_palette(gene.paint.color, constraints);
  if (stage.alpha) gene.paint.alpha = layer.alpha(gene.paint.alpha);
  const bool has_valid_size = dispatch_shape_kind(gene, [&](auto traits) {
    const int last = traits.count() - 1;
    if (stage.stroke_width && traits.get_type(last) == ParameterType::width)
      gene.geometry[last] = layer.width.low;
    const float size = traits.make_geometry(gene.geometry).compute_diameter();
    return abs(layer.size(size) - size) <= 2 * get_size_tolerance(constraints.grid);
  });
  // The automatic minimum thickness guides the search, and is not imposed on an imported shape.
  const bool is_thick_enough = !stage.min_thickness || has_min_thickness(gene, constraints);
  return (has_valid_size && is_thick_enough && is_within_overhang(gene, constraints)) ||
         constrain_geometry(gene, constraints);
}

}  // namespace

bool has_min_thickness(const Gene& gene, const Constraints& constraints) {
  const float thickness = dispatch_shape_kind(
      gene, [&](auto traits) { return traits.make_geometry(gene.geometry).compute_thickness(); });
  return thickness >= constraints.layers[gene.layer].min_thickness - 1e-3F;
}

Genes apply_constraints(const std::optional<Genome>& genome, const Target& target,
                        const Settings& settings, const Constraints& constraints) {
  const Size canvas = target.image.size;
  Genes genes{make_background_gene(choose_initial_background(genome, target, settings, constraints),
                                   canvas)};
  if (!genome) return genes;

  validate(*genome);
  std::uint8_t stage = 0;
  for (Shape shape : rescaled(*genome, canvas).shapes) {
    // The stage index is non-decreasing, which preserves the z-order.
    const auto last_stage = static_cast<std::uint8_t>(settings.stages.size() - 1);
    shape.stage = stage = std::clamp(shape.stage, stage, last_stage);
    Gene gene = to_gene(shape, static_cast<float>(genes.size()));
    if (constrain_gene(gene, settings.stages[stage], constraints)) genes.push_back(gene);
  }
  return genes;
}

}  // namespace likeness::engine
