#include "app/job/working_size.hpp"

#include <algorithm>
#include <cmath>

#include "engine/core/transparency.hpp"
#include "formats/constraints.hpp"
#include "formats/placeholder/placeholder.hpp"

namespace likeness {
namespace {

// A mask or a whole-pixel grid gets at least the working size of this shape count: 1,024 px.
constexpr int min_fine_shape_count = 1552;
// The limits on a working size that thin features raise.
constexpr double max_feature_area = 2048 * 2048;
constexpr double max_feature_scale = 6;

bool is_on_pixel_grid(const Genome& genome) {
  return std::ranges::all_of(genome.shapes, [](const Shape& shape) {
    return std::ranges::all_of(shape.geometry,
                               [](float value) { return value == std::round(value); });
  });
}

// The longer side at which the thin features of `mask` are wide enough to fill with shapes.
int get_feature_side(const AlphaMask& mask, bool has_grid) {
  const auto thickness = estimate_feature_thickness(mask);
  if (!thickness) return 0;
  // An integer multiple of the mask's size aligns the working pixels with its edges.
  double scale = (has_grid ? 8.0 : 4.0) / *thickness;
  if (scale > 0.5) scale = std::min(std::ceil(scale), has_grid ? max_feature_scale : 1);
  scale = std::min(scale, std::sqrt(max_feature_area / static_cast<double>(mask.size.area())));
  return static_cast<int>(scale * mask.size.longer_side());
}

}  // namespace

bool has_pixel_grid_output(const Options& options) {
  return std::ranges::any_of(options.outputs, [&](const auto& path) {
    return has_pixel_grid(resolve_output(path, options.format).format);
  });
}

Size get_working_size(const Options& options, Size image_size, bool is_vector,
                      const AlphaMask& source_alpha) {
  const bool has_grid = has_pixel_grid_output(options);
  const Size source_size =
      is_vector ? with_longer_side(image_size, limits::working_size) : image_size;
  const int source_side = source_size.longer_side();
  // primitive's -s never changes its working size.
  const bool is_primitive = options.exports.layout == SvgLayout::primitive;
  const int output_side = is_primitive ? 0 : options.exports.output_size.value_or(0);
  const int max_side = std::min(
      has_grid ? limits::working_size : std::max(source_side, output_side), limits::working_size);
  if (options.size) return with_longer_side(image_size, std::min(*options.size, max_side));
  if (options.max_bytes) return get_placeholder_working_size(source_size, *options.max_bytes);

  const int shape_count =
      options.layers.empty() ? options.settings.shape_count() : options.layers.back();
  // A resumed genome is guaranteed not to regress only on its original canvas.
  if (const auto& start = options.start; start && std::ssize(start->shapes) == shape_count &&
                                         (!has_grid || is_on_pixel_grid(*start))) {
    const int limit = start->picture == image_size ? limits::working_size : max_side;
    return with_longer_side(image_size, std::min(start->canvas.longer_side(), limit));
  }

  const Size max_size =
      source_side > max_side ? source_size : with_longer_side(source_size, max_side);
  int side = default_working_size(max_size, shape_count).longer_side();
  if (has_grid || options.settings.no_spill) {
    side = std::max({side, default_working_size(source_size, min_fine_shape_count).longer_side(),
                     get_feature_side(source_alpha, has_grid)});
  }
  side = std::min(side, max_side);
  // Enlarging by an integer factor keeps the edges of source pixels sharp.
  return with_longer_side(image_size, side > source_side ? side - side % source_side : side);
}

}  // namespace likeness
