#include "engine/evolution/alpha_mask_constraint.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "engine/backend/backend.hpp"
#include "engine/core/parallel.hpp"
#include "engine/operators/batch.hpp"
#include "engine/optimizer/gradient.hpp"

namespace likeness::engine {
namespace {

/// The renderer evaluates coverage on every pixel of each aligned block that a shape reaches.
constexpr int render_block_side = 4;

bool is_coarse(const Grid& grid) { return grid.step >= 1; }

/// The clearance from fully transparent pixels, in mask pixels.
float get_margin(const Gene& gene, const Grid& grid) {
  // A stroke is tested by its distance from the pixel's centre, so this includes the corners.
  if (!is_filled(gene.kind)) return 0.15F;
  // A whole-pixel grid would round any clearance up to a pixel, so it allows tangency. Otherwise
  // the clearance covers the viewer's approximation of curves.
  return is_coarse(grid) ? -0.01F : 0.05F;
}

/// Takes a gradient step of at most `step` pixels that reduces the overlap. False if the gradient
/// is 0.
template <class ShapeTraits>
bool step_against_overlap(ShapeTraits traits, float* p, const float* sums, float gradient_scale,
                          float step) {
  float gradients[ShapeTraits::capacity];
  compute_parameter_gradient(traits, p, sums, gradients);
  for (int i = 0; i < traits.count(); ++i) {
    if (traits.get_type(i) == ParameterType::angle) gradients[i] /= gradient_scale;
  }
  const float degrees_per_pixel = get_degrees_per_pixel(traits.make_geometry(p));
  const auto get_scale = [&](int i) {
    return traits.get_type(i) == ParameterType::angle ? degrees_per_pixel : 1;
  };
  float max_gradient = 0;
  for (int i = 0; i < traits.count(); ++i)
    max_gradient = max(max_gradient, abs(gradients[i] * get_scale(i)));
  if (max_gradient < 1e-6F) return false;
  for (int i = 0; i < traits.count(); ++i)
    p[i] -= gradients[i] * square(get_scale(i)) * step / max_gradient;
  return true;
}

}  // namespace

AlphaMaskConstraint::AlphaMaskConstraint(const Target& target) {
  const auto add_base_level = [&](Size size, const auto& alphas) {
    if (!std::ranges::contains(alphas, 0)) return;
    const auto is_transparent = [](std::uint8_t alpha) { return alpha == 0; };
    pyramid_.push_back({size, {std::from_range, std::views::transform(alphas, is_transparent)}});
  };
  if (target.source_alpha.values.empty()) {
    add_base_level(target.image.size, std::views::transform(target.image.pixels, &Color::a));
  } else {
    add_base_level(target.source_alpha.size, target.source_alpha.values);
  }
  while (!pyramid_.empty() && pyramid_.back().size.area() > 1) {
    const MaskLevel& fine = pyramid_.back();
    const Size size{ceil_div(fine.size.width, 2), ceil_div(fine.size.height, 2)};
    MaskLevel coarse{size, std::vector<bool>(size.area())};
    auto flag = fine.flags.begin();
    for (int y = 0; y < fine.size.height; ++y) {
      for (int x = 0; x < fine.size.width; ++x) {
        if (*flag++) coarse.flags[y / 2 * size.width + x / 2] = true;
      }
    }
    pyramid_.push_back(std::move(coarse));
  }
}

template <class Coverage, class Callback>
void AlphaMaskConstraint::find_overlaps(const Coverage& coverage_function, const PixelBox& box,
                                        float margin, int level, int x, int y,
                                        const Callback& on_overlap) const {
  const int side = 1 << level;
  if (x * side >= box.right || (x + 1) * side <= box.left || y * side >= box.bottom ||
      (y + 1) * side <= box.top || !pyramid_[level].flags[y * pyramid_[level].size.width + x]) {
    return;
  }
  const Vec2<float> center =
      Vec2<float>{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F} *
      static_cast<float>(side);
  const float half_extent = level == 0 ? margin : static_cast<float>(side) / 2 + 1;
  const BlockClassification<float> block_class =
      coverage_function.classify_block(center, Vec2<float>{half_extent, half_extent});
  if (level == 0) {
    // Anti-aliasing extends past the outline at the tip of a thin ellipse.
    if (!block_class.outside || coverage_function.compute_coverage(center) > 1.0F / 512)
      on_overlap(center);
  } else if (block_class.inside) {
    on_overlap(center);
  } else if (!block_class.outside || side < render_block_side) {
    for (int child = 0; child < 4; ++child) {
      find_overlaps(coverage_function, box, margin, level - 1, 2 * x + child % 2, 2 * y + child / 2,
                    on_overlap);
    }
  }
}

AlphaMaskConstraint::Overlap AlphaMaskConstraint::measure_overlap(
    const Gene& gene, const Constraints& constraints) const {
  const Gene snapped = quantize_gene(gene, constraints);
  const Vec2<float> center = get_center(snapped);
  Overlap overlap;
  const auto add_overlap = [&](Vec2<float> point) {
    const Vec2<float> offset = center - point;
    ++overlap.pixel_count;
    overlap.separation = overlap.separation + offset * (1 / (length(offset) + 1e-3F));
  };
  if (constraints.grid.inside) {
    const Box<float> box = get_bounds(snapped);
    if (box.low.x < 0) add_overlap({box.low.x, center.y});
    if (box.low.y < 0) add_overlap({center.x, box.low.y});
    if (box.high.x > constraints.canvas.x) add_overlap({box.high.x, center.y});
    if (box.high.y > constraints.canvas.y) add_overlap({center.x, box.high.y});
  }
  if (pyramid_.empty()) return overlap;

  const Size size = pyramid_.front().size;
  const Vec2<float> mask_size{static_cast<float>(size.width), static_cast<float>(size.height)};
  const Vec2<float> scale{mask_size.x / constraints.canvas.x, mask_size.y / constraints.canvas.y};
  // The gradient is sampled at half the mask's resolution, where the anti-aliased edge is wide
  // enough to include the pixels that are only within the margin.
  overlap.gradient_scale = scale.x / 2;
  RasterPrimitive primitive{};
  CoverageFunction gradient_coverage{};
  dispatch_shape_kind(snapped, [&](auto traits) {
    auto geometry = traits.make_geometry(snapped.geometry);
    auto gradient_geometry = geometry;
    geometry.scale(scale);
    primitive.prepare(geometry, snapped.paint, mask_size, Precision::exact);
    gradient_geometry.scale({overlap.gradient_scale, overlap.gradient_scale});
    gradient_coverage.prepare(gradient_geometry, Precision::exact);
  });
  const auto round_down = [](int value) { return value / render_block_side * render_block_side; };
  const auto round_up = [&](int value, int limit) {
    return std::min(round_down(value + render_block_side - 1), limit);
  };
  const PixelBox box{round_down(primitive.box.left), round_down(primitive.box.top),
                     round_up(primitive.box.right, size.width),
                     round_up(primitive.box.bottom, size.height)};
  const auto on_overlap = [&](Vec2<float> pixel) {
    const Vec2<float> point{pixel.x / scale.x, pixel.y / scale.y};
    add_overlap(point);
    gradient_coverage.visit([&](const auto& coverage_function) {
      const Vec2<float> sample = point * overlap.gradient_scale;
      coverage_function.accumulate_gradient(sample, coverage_function.compute_coverage(sample),
                                            1.0F, overlap.sums.data());
    });
  };
  primitive.coverage_function.visit([&](const auto& coverage_function) {
    find_overlaps(coverage_function, box, get_margin(gene, constraints.grid),
                  static_cast<int>(pyramid_.size()) - 1, 0, 0, on_overlap);
  });
  return overlap;
}

bool AlphaMaskConstraint::move_to_valid_neighbor(Gene& gene, const Constraints& constraints) const {
  const Gene start = quantize_gene(gene, constraints);
  // Each parameter has two moves, in grid steps: -1 and +1, or -1 and -2 for a length.
  const auto apply_move = [&](Gene& neighbor, int move) {
    const ParameterType type =
        dispatch_shape_kind(start, [&](auto traits) { return traits.get_type(move / 2); });
    const bool is_length = type == ParameterType::radius || type == ParameterType::width;
    const float second_move = is_length ? -2 : 1;
    neighbor.geometry[move / 2] +=
        (move % 2 == 0 ? -1 : second_move) * get_grid_step(type, constraints.grid);
  };
  float best_area = 0;
  for (int first = 0; first < 2 * get_parameter_count(start); ++first) {
    for (int second = 0; second <= first; ++second) {
      Gene neighbor = start;
      apply_move(neighbor, first);
      if (second != first) apply_move(neighbor, second);
      if (!constrain_geometry(neighbor, constraints)) continue;
      // The penalty prefers a single move at equal area.
      const float area = get_area(neighbor) * (second != first ? 0.97F : 1);
      if (area <= best_area || measure_overlap(neighbor, constraints).pixel_count > 0) continue;
      best_area = area;
      gene = neighbor;
    }
  }
  return best_area > 0;
}

bool AlphaMaskConstraint::project_into_mask(Gene& gene, const Constraints& constraints) const {
  if (!constraints.layers[gene.layer].geometry_trainable) return true;
  constexpr int max_gradient_steps = 28;
  float step = max(0.05F, 0.2F * constraints.grid.step);
  for (int attempt = 0; attempt < 48; ++attempt, step *= 1.15F) {
    const Overlap overlap = measure_overlap(gene, constraints);
    if (overlap.pixel_count == 0) return true;
    if (is_coarse(constraints.grid) && move_to_valid_neighbor(gene, constraints)) return true;
    dispatch_shape_kind(gene, [&](auto traits) {
      if (attempt < max_gradient_steps &&
          step_against_overlap(traits, gene.geometry, overlap.sums.data(), overlap.gradient_scale,
                               step))
        return;
      // A shape that surrounds a hole, or that its constraints immobilize, is scaled down instead.
      const float factor =
          max(1 - 2 * step / traits.make_geometry(gene.geometry).compute_diameter(), 0.5F);
      scale_and_translate(traits, gene.geometry, factor,
                          overlap.separation * (step / (length(overlap.separation) + 1e-3F)));
    });
    if (!constrain_geometry(gene, constraints)) return false;
  }
  return false;
}

void AlphaMaskConstraint::enforce(Genes& genes, const Constraints& constraints) const {
  constexpr std::uint8_t removed_layer = 255;
  parallel_for(genes.size(), [&](std::size_t i) {
    if (!project_into_mask(genes[i], constraints)) genes[i].layer = removed_layer;
  });
  std::erase_if(genes, [](const Gene& gene) { return gene.layer == removed_layer; });
}

}  // namespace likeness::engine
