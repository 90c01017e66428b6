#include "engine/evolution/make_constraints.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/evolution/palette.hpp"
#include "engine/geometry/gene_conversion.hpp"
#include "likeness/error.hpp"

namespace likeness::engine {
namespace {

/// In pixels. Quantization and the minimum radius invalidate any smaller shape.
constexpr float max_size_lower_bound = 2;

Interval compute_size_limits(const Stage& stage, const Target& target, const Grid& grid) {
  const float low = stage.min_size ? to_canvas_pixels(*stage.min_size, target) : 0;
  const float high = stage.max_size ? to_canvas_pixels(*stage.max_size, target) : no_size_limit;
  const auto side = static_cast<float>(target.image.size.longer_side());
  if (low > high)
    throw UsageError(fmt::format("min-size is above max-size: {} > {} px", low, high));
  if (low > side)
    throw UsageError(fmt::format("min-size is {} px, above the longer side of {}", low, side));
  if (const float limit = max_size_lower_bound * std::max(1.0F, grid.step); high < limit) {
    throw UsageError(fmt::format(
        "max-size is {:.2g} px at size {}; the minimum is {}. Increase max-size or size", high,
        side, limit));
  }
  const float tolerance = std::min(get_size_tolerance(grid), (high - low) / 2);
  return {low > 0 ? low + tolerance : 0, high - tolerance};
}

/// Viewers composite in 8 bits, and the rounding errors of fainter shapes add up: a limit of 2
/// gives 25% more RMSE in librsvg on a faint photograph. Forza's importers need at least 2.
constexpr int min_automatic_alpha = 4;
/// The same limit on opaque pixels of the target. A fainter shape gains nothing there, since its
/// colour can be closer to the canvas's instead, and allowing it costs 15% more time.
constexpr std::uint8_t min_automatic_alpha_on_opaque = 76;

/// In canvas pixels. `max_size` is the upper limit on a shape's size.
float compute_min_thickness(const Stage& stage, const Target& target, const Grid& grid,
                            float max_size) {
  // An equilateral triangle or a square of `max_size` must remain valid.
  const float max_thickness = std::min({max_size / 2, static_cast<float>(target.image.size.width),
                                        static_cast<float>(target.image.size.height)});
  if (!stage.min_thickness) {
    // One pixel. On a grid of whole pixels, any limit above 0 gets more than that from
    // `get_size_tolerance`.
    return std::min(grid.step < 1 ? 1 : 0.01F, max_thickness);
  }
  const float thickness = to_canvas_pixels(*stage.min_thickness, target);
  if (thickness > max_thickness) {
    throw UsageError(fmt::format(
        "min-thickness is {:.3g} pixels at the working size; the maximum is {:.3g}, which is the "
        "image's shorter side or half of max-size",
        thickness, max_thickness));
  }
  if (stage.stroke_width && !std::ranges::all_of(stage.kinds, is_filled) &&
      to_canvas_pixels(*stage.stroke_width, target) < thickness) {
    throw UsageError("min-thickness is above stroke-width");
  }
  return thickness;
}

StageConstraints make_stage_constraints(const Stage& stage, const Target& target,
                                        const Settings& settings) {
  const Grid& grid = settings.grid;
  const AlphaRange alpha =
      stage.alpha.value_or(AlphaRange{std::max(min_automatic_alpha, grid.color_step), 255});
  const Interval size = compute_size_limits(stage, target, grid);
  const float thickness = compute_min_thickness(stage, target, grid, size.high);
  // A limit that is on the grid still holds after rounding.
  const auto round_up = [&](float length) {
    return std::ceil(length / grid.step - 1e-3F) * grid.step;
  };
  const float min_width = std::max(1.0F, round_up(thickness));
  Interval width{min_width, std::max(2 * min_width, to_canvas_pixels({5, true}, target))};
  if (stage.stroke_width) width.low = width.high = to_canvas_pixels(*stage.stroke_width, target);
  const bool has_palette = !settings.palette.empty() || settings.palette_size > 0;
  const Size canvas = target.image.size;
  return {.alpha = {static_cast<float>(alpha.min) / 255, static_cast<float>(alpha.max) / 255},
          .size = size,
          .width = width,
          .radius = {std::max({0.5F, grid.step, round_up(thickness / 2)}),
                     static_cast<float>(canvas.width + canvas.height)},
          .min_thickness = thickness,
          .opaque_min_alpha =
              stage.alpha || has_palette ? std::uint8_t{0} : min_automatic_alpha_on_opaque,
          .geometry_trainable = true,
          .color_trainable = !has_palette};
}

}  // namespace

float to_canvas_pixels(Length length, const Target& target) {
  const auto side = static_cast<float>(target.image.size.longer_side());
  const auto reference_length =
      static_cast<float>(length.percent ? 100 : target.picture.longer_side());
  return length.value * side / reference_length;
}

Constraints make_constraints(const Target& target, const Settings& settings) {
  Constraints constraints{};
  constraints.canvas = {static_cast<float>(target.image.size.width),
                        static_cast<float>(target.image.size.height)};
  constraints.grid = settings.grid;
  const bool is_automatic = settings.palette.empty() && settings.palette_size > 0;
  for (const Color color :
       is_automatic ? choose_palette(target.image, settings.palette_size) : settings.palette) {
    const Paint<float> paint = to_paint(color);
    for (int c = 0; c < 3; ++c) {
      constraints.palette[constraints.palette_size][c] =
          is_automatic ? snap_channel(paint.color[c], constraints.grid) : paint.color[c];
    }
    ++constraints.palette_size;
  }
  constraints.layers[0].color_trainable =
      !settings.background && constraints.palette_size == 0 && !target.image.has_transparency();
  for (std::size_t stage = 0; stage < settings.stages.size(); ++stage) {
    constraints.layers[stage + 1] =
        make_stage_constraints(settings.stages[stage], target, settings);
  }
  return constraints;
}

Constraints freeze_earlier_stages(Constraints constraints, const Settings& settings, int stage) {
  for (int index = 0; index < stage; ++index) {
    if (!settings.stages[index].frozen) continue;
    constraints.layers[index + 1].geometry_trainable = false;
    constraints.layers[index + 1].color_trainable = false;
  }
  return constraints;
}

}  // namespace likeness::engine
