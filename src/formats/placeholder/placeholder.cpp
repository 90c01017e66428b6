#include "formats/placeholder/placeholder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "engine/core/transparency.hpp"
#include "engine/evolution/byte_budget.hpp"
#include "engine/evolution/make_constraints.hpp"
#include "engine/evolution/make_problem.hpp"
#include "engine/evolution/rate_distortion.hpp"
#include "formats/svg/document.hpp"
#include "likeness/error.hpp"

namespace likeness {
namespace {

constexpr int initial_vertex_count = 5;
/// The fraction of the shape capacity to use, which leaves bytes for the annealer to add vertices.
constexpr double annealed_capacity_fraction = 0.85;
/// Below `Effort::best`. Annealing sweeps lower the error faster than further generations.
constexpr int generations_before_annealing = 12;
/// SVG numbers have two decimals.
constexpr float min_grid_step = 0.01F;

/// Shapes of each kind in use, with numbers of typical length. There are 16 of each, so that shared
/// markup is amortized.
Genome make_sample_genome(const Settings& settings, const Target& target) {
  const Size canvas = target.image.size;
  const Color background{0, 0, 0,
                         static_cast<std::uint8_t>(has_visible_transparency(target) ? 0 : 255)};
  Genome genome{canvas, target.picture, settings.background.value_or(background), {}};
  for (const Stage& stage : settings.stages) {
    for (const ShapeKind kind : stage.kinds) {
      Shape shape{.kind = kind, .color = settings.palette.empty() ? Color{} : settings.palette[0]};
      shape.color.a = static_cast<std::uint8_t>(stage.alpha.value_or(AlphaRange{1, 0xbb}).max);
      if (kind == ShapeKind::polygon) shape.vertices = static_cast<std::uint8_t>(stage.vertices);
      for (int i = 0; i < parameter_count(shape); ++i) {
        const int pseudorandom = (5 + i * i * 7) % 16;
        shape.geometry.at(static_cast<std::size_t>(i)) =
            std::ceil(static_cast<float>(canvas.longer_side() * (pseudorandom + 1)) / 17);
      }
      genome.shapes.insert(genome.shapes.end(), 16, shape);
    }
  }
  return genome;
}

/// The coarsest decimal grid on which rounding leaves every stage's shapes within its size limits.
float choose_grid_step(const Settings& settings, const Target& target) {
  float range = std::numeric_limits<float>::infinity();
  for (const Stage& stage : settings.stages) {
    if (!stage.max_size) continue;
    range =
        std::min(range, engine::to_canvas_pixels(*stage.max_size, target) -
                            engine::to_canvas_pixels(stage.min_size.value_or(Length{}), target));
  }
  for (const float step : {1.0F, 0.1F}) {
    if (range >= 2 * engine::get_size_tolerance({.step = step}) + step) return step;
  }
  return min_grid_step;
}

void check_stroke_width(const Stage& stage, const Target& target) {
  constexpr float max_relative_error = 0.05F;
  if (!stage.stroke_width || std::ranges::all_of(stage.kinds, is_filled)) return;
  const float width = engine::to_canvas_pixels(*stage.stroke_width, target);
  if (std::abs(std::remainder(width, min_grid_step)) <= max_relative_error * width) return;
  throw UsageError(
      fmt::format("--stroke-width is {:.2g} px at the --max-bytes working size of {}, and the SVG "
                  "holds only multiples of {}. Increase --stroke-width or --size",
                  width, target.image.size.longer_side(), min_grid_step));
}

}  // namespace

Size get_placeholder_working_size(Size source, int max_bytes) {
  // Two-digit coordinates suffice up to 3,000 bytes; more shapes need a finer grid.
  const int side =
      max_bytes <= 3000 ? 99 : std::min(1024, static_cast<int>(3 * std::sqrt(max_bytes)));
  if (source.longer_side() <= side) return source;
  for (int candidate_side = side; candidate_side > side * 5 / 6; --candidate_side) {
    const Size canvas = with_longer_side(source, candidate_side);
    if (svg::compute_aspect_mismatch(canvas, source) <= svg::max_placeholder_aspect_mismatch)
      return canvas;
  }
  return with_longer_side(source, side);
}

ByteBudget make_byte_budget(const Placeholder& placeholder) {
  return {placeholder.max_bytes,
          [style = placeholder.style](const Genome& genome) {
            return static_cast<int>(to_svg(genome, style).size());
          },
          placeholder.keeps_vertex_count};
}

Settings plan_placeholder(Settings settings, const Target& target, const Placeholder& placeholder,
                          const std::optional<Genome>& start) {
  validate(settings);
  engine::validate_target(target);
  const ByteBudget budget = make_byte_budget(placeholder);
  settings.grid.step = choose_grid_step(settings, target);
  settings.grid.angle_step = 1;
  // Explicit palette colors stay exact.
  if (settings.palette.empty()) settings.grid.color_step = engine::hex_digit_step;
  for (Stage& stage : settings.stages) {
    check_stroke_width(stage, target);
    if (placeholder.keeps_kinds || stage.kinds != Stage{}.kinds) continue;
    // Another vertex costs far fewer bytes than another shape's markup.
    stage.kinds = {ShapeKind::polygon};
    if (!placeholder.keeps_vertex_count) stage.vertices = initial_vertex_count;
  }
  Genome sample = engine::quantize_alphas(make_sample_genome(settings, target), settings);
  int count = engine::estimate_shape_capacity(sample, budget);
  sample.shapes.resize(1);
  if (const int bytes = budget.measure_bytes(sample); count < 1 || bytes > budget.max_bytes)
    engine::throw_budget_too_small(budget, bytes);
  if (!placeholder.keeps_vertex_count &&
      engine::supports_rate_distortion(engine::resize_stages(settings, count), target)) {
    count = static_cast<int>(std::lround(count * annealed_capacity_fraction));
  }
  if (start && budget.measure_bytes(*start) <= budget.max_bytes) {
    count = std::max(count, static_cast<int>(start->shapes.size()));
    // Importing drops any polygon whose vertex count is not its stage's.
    if (!placeholder.keeps_vertex_count && !start->shapes.empty() && start->shapes[0].vertices > 0)
      settings.stages[0].vertices = start->shapes[0].vertices;
  }
  const int earlier_count = settings.shape_count() - settings.stages.back().shapes;
  if (count <= earlier_count) {
    throw UsageError(fmt::format(
        "--max-bytes {} holds about {} shapes, but the stages before the last already have {}",
        budget.max_bytes, count, earlier_count));
  }
  if (placeholder.keeps_shape_count) count = std::min(count, settings.shape_count());
  settings = engine::resize_stages(std::move(settings), count);
  const bool has_limit =
      settings.seconds || settings.generations || settings.until || settings.endless;
  if (!has_limit && settings.effort != Effort::best &&
      engine::supports_rate_distortion(settings, target)) {
    settings.generations = generations_before_annealing;
  }
  return settings;
}

Evolution start_placeholder(Target target, Settings settings, const Placeholder& placeholder,
                            const std::optional<Genome>& start) {
  if (target.picture == Size{}) target.picture = target.image.size;
  settings = plan_placeholder(std::move(settings), target, placeholder, start);
  return Evolution(std::move(target), std::move(settings), start, make_byte_budget(placeholder));
}

std::string make_placeholder_svg(Target target, Settings settings, const Placeholder& placeholder) {
  return to_svg(start_placeholder(std::move(target), std::move(settings), placeholder).run(),
                placeholder.style);
}

}  // namespace likeness
