#include "app/job/focus_weights.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "app/media/decoding/image_file.hpp"
#include "likeness/error.hpp"

namespace likeness {
namespace {

/// The start and length of the working pixels that an interval of source pixels overlaps.
std::pair<int, int> scale_interval(std::int64_t start, std::int64_t length, int source_extent,
                                   int working_extent) {
  const std::int64_t first = start * working_extent / source_extent;
  const std::int64_t end = ((start + length) * working_extent + source_extent - 1) / source_extent;
  return {static_cast<int>(first),
          static_cast<int>(std::min<std::int64_t>(end, working_extent) - first)};
}

WeightMap make_box_map(Rect box, const Target& target) {
  const Size working_size = target.image.size;
  const Size source_size = target.picture.area() > 0 ? target.picture : working_size;
  if (box.x >= source_size.width || box.y >= source_size.height) {
    throw UsageError(fmt::format("the focus box {},{},{},{} lies outside the {}x{} image", box.x,
                                 box.y, box.width, box.height, source_size.width,
                                 source_size.height));
  }
  const auto [x, width] = scale_interval(box.x, box.width, source_size.width, working_size.width);
  const auto [y, height] =
      scale_interval(box.y, box.height, source_size.height, working_size.height);
  return box_focus(working_size, {x, y, width, height});
}

WeightMap make_region_map(const FocusRegion& region, const std::optional<Kernel>& kernel,
                          const Target& target, Device device) {
  if (const auto* mask = std::get_if<std::filesystem::path>(&region)) {
    return ImageFile(*mask).load_mask(target.image.size);
  }
  if (const auto* box = std::get_if<Rect>(&region)) return make_box_map(*box, target);
  return edge_focus(target.image, kernel.value_or(default_edge_kernel()), device);
}

}  // namespace

WeightMap make_weight_map(const FocusSource& source, const Target& target, Device device) {
  if (source.regions.empty() && source.kernel) {
    return edge_focus(target.image, *source.kernel, device);
  }
  WeightMap combined_map;
  for (const FocusRegion& region : source.regions) {
    WeightMap map = make_region_map(region, source.kernel, target, device);
    std::ranges::transform(combined_map.weights, map.weights, map.weights.begin(),
                           std::ranges::max);
    combined_map = std::move(map);
  }
  return combined_map;
}

}  // namespace likeness
