#include "app/media/decoding/resampling.hpp"

#include <algorithm>
#include <cstdint>
#include <set>
#include <utility>
#include <vector>

namespace likeness {
namespace {

using vips::VImage;

/// Photographs and antialiased graphics have more colours, and seldom repeat one four times.
bool is_pixel_art(const VImage& image) {
  const std::size_t pixel_count = Size{image.width(), image.height()}.area();
  const std::size_t max_color_count = std::min(64UZ, pixel_count / 4);
  const int bands = image.bands();
  const auto* pixel = static_cast<const std::uint8_t*>(image.data());
  std::set<int> colors;
  for (std::size_t index = 0; index < pixel_count; ++index, pixel += bands) {
    const int alpha = bands == 4 ? pixel[3] : 255;
    if (alpha != 0) colors.insert(alpha << 24 | pixel[0] << 16 | pixel[1] << 8 | pixel[2]);
    if (colors.size() > max_color_count) return false;
  }
  return true;
}

/// Aligns pixel centres exactly, which `resize` does not when it enlarges.
VImage interpolate_image(const VImage& image, Size size, bool bilinear) {
  const double input_offset = bilinear ? 0.5 : 0;  // The "nearest" interpolator truncates.
  return image.affine(
      {1.0 * size.width / image.width(), 0, 0, 1.0 * size.height / image.height()},
      VImage::option()
          ->set("interpolate", vips::VInterpolate::new_from_name(bilinear ? "bilinear" : "nearest"))
          ->set("oarea", std::vector{0, 0, size.width, size.height})
          ->set("idx", input_offset)
          ->set("idy", input_offset)
          ->set("odx", -0.5)
          ->set("ody", -0.5)
          ->set("extend", VIPS_EXTEND_COPY)
          ->set("premultiplied", true));
}

VImage enlarge_image(const VImage& image, Size size) {
  VImage nearest = interpolate_image(image, size, false);
  if (is_pixel_art(image)) return nearest;
  if (!image.has_alpha()) {
    return (interpolate_image(image.cast(VIPS_FORMAT_FLOAT), size, true) + 0.5)
        .cast(VIPS_FORMAT_UCHAR);
  }
  return unpremultiply(interpolate_image(image.premultiply(), size, true)) & (nearest[3] != 0);
}

/// The half-open range of cells, out of `to_count`, that overlap cell `index` out of `from_count`.
std::pair<int, int> get_overlap_range(std::int64_t index, int from_count, int to_count) {
  return {static_cast<int>(index * to_count / from_count),
          static_cast<int>(((index + 1) * to_count + from_count - 1) / from_count)};
}

}  // namespace

VImage resample_image(VImage image, Size size) {
  const Size reduced_size{std::min(size.width, image.width()),
                          std::min(size.height, image.height())};
  if (reduced_size != Size{image.width(), image.height()}) {
    image = image.has_alpha() ? unpremultiply(resize_image(image.premultiply(), reduced_size))
                              : resize_image(image, reduced_size);
  }
  return reduced_size == size ? image : enlarge_image(image.copy_memory(), size);
}

VImage resample_by_minimum(const VImage& image, Size size) {
  struct Accumulator {
    Size size;
    std::vector<std::uint8_t> minima;
  } accumulator{size, std::vector<std::uint8_t>(size.area(), 255)};
  const auto accumulate_rows = [](VipsRegion* region, VipsRect* rows, void* state) {
    auto& [output, minima] = *static_cast<Accumulator*>(state);
    for (int y = rows->top; y < rows->top + rows->height; ++y) {
      const std::uint8_t* const row = VIPS_REGION_ADDR(region, 0, y);
      const auto [top, bottom] = get_overlap_range(y, region->im->Ysize, output.height);
      for (int x = 0; x < output.width; ++x) {
        const auto [left, right] = get_overlap_range(x, output.width, region->im->Xsize);
        const std::uint8_t minimum = *std::min_element(row + left, row + right);
        for (int output_y = top; output_y < bottom; ++output_y) {
          std::uint8_t& cell = minima[Size{output.width, output_y}.area() + x];
          cell = std::min(cell, minimum);
        }
      }
    }
    return 0;
  };
  if (vips_sink_disc(image.get_image(), accumulate_rows, &accumulator) != 0) throw vips::VError();
  return VImage(vips_image_new_from_memory_copy(accumulator.minima.data(), size.area(), size.width,
                                                size.height, 1, VIPS_FORMAT_UCHAR));
}

}  // namespace likeness
