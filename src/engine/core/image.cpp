#include "likeness/image.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/core/extent.hpp"
#include "engine/core/pixel_layout.hpp"
#include "likeness/error.hpp"

namespace likeness {
namespace {

PixelLayout get_layout(PixelOrder order) {
  switch (order) {
    case PixelOrder::rgb: return {3, 0, 1, 2, -1};
    case PixelOrder::bgr: return {3, 2, 1, 0, -1};
    case PixelOrder::rgba: return {4, 0, 1, 2, 3};
    case PixelOrder::bgra: return {4, 2, 1, 0, 3};
    case PixelOrder::argb: return {4, 1, 2, 3, 0};
    case PixelOrder::abgr: return {4, 3, 2, 1, 0};
    case PixelOrder::rgbx: return {4, 0, 1, 2, -1};
    case PixelOrder::bgrx: return {4, 2, 1, 0, -1};
    case PixelOrder::xrgb: return {4, 1, 2, 3, -1};
    case PixelOrder::xbgr: return {4, 3, 2, 1, -1};
  }
  throw UsageError("view.order is not a valid PixelOrder");
}

const std::uint8_t* get_pixel_address(const ImageView& view, const PixelLayout& layout, int x,
                                      int y) {
  return static_cast<const std::uint8_t*>(view.pixels) + view.pitch * static_cast<std::size_t>(y) +
         Size{layout.bytes, x}.area();
}

}  // namespace

PixelLayout get_checked_layout(const ImageView& view) {
  const auto [width, height] = view.size;
  if (width <= 0 || height <= 0) {
    throw UsageError(fmt::format("view.size is {}x{}, which is empty", width, height));
  }
  if (view.pixels == nullptr) throw UsageError("view.pixels is null");
  const PixelLayout layout = get_layout(view.order);
  const std::size_t row_bytes = Size{layout.bytes, width}.area();
  if (view.pitch < row_bytes) {
    throw UsageError(fmt::format("view.pitch is {} bytes; a row needs {}", view.pitch, row_bytes));
  }
  return layout;
}

ImageView ImageView::crop(Rect region) const {
  const PixelLayout layout = get_checked_layout(*this);
  check_region_bounds(size, region);
  return {get_pixel_address(*this, layout, region.x, region.y),
          {region.width, region.height},
          pitch,
          order};
}

Image::Image(const ImageView& view) : size(view.size) {
  const PixelLayout layout = get_checked_layout(view);
  pixels.resize(size.area());
  for (int y = 0; y < size.height; ++y) {
    const std::uint8_t* pixel = get_pixel_address(view, layout, 0, y);
    for (int x = 0; x < size.width; ++x, pixel += layout.bytes) {
      at(x, y) = {pixel[layout.r], pixel[layout.g], pixel[layout.b],
                  layout.a < 0 ? std::uint8_t{255} : pixel[layout.a]};
    }
  }
}

bool Image::has_transparency() const {
  return std::ranges::any_of(pixels, [](Color pixel) { return pixel.a != 255; });
}

Size fit_size(Size size, Size bounds) {
  const double scale = std::min(1.0 * bounds.width / size.width, 1.0 * bounds.height / size.height);
  const auto scale_side = [scale](int side) {
    return std::max(1, static_cast<int>(std::lround(side * scale)));
  };
  return {scale_side(size.width), scale_side(size.height)};
}

Size with_longer_side(Size size, int longer_side) {
  return fit_size(size, {longer_side, longer_side});
}

void check_region_bounds(Size size, Rect region) {
  if (region.x < 0 || region.y < 0 || region.width <= 0 || region.height <= 0 ||
      region.width > size.width - region.x || region.height > size.height - region.y) {
    throw UsageError(fmt::format("region {}x{} at {},{} is empty or exceeds the {}x{} image",
                                 region.width, region.height, region.x, region.y, size.width,
                                 size.height));
  }
}

void check_same_size(Size a, Size b) {
  if (a == b) return;
  throw UsageError(fmt::format("the images differ in size: {}x{} and {}x{}", a.width, a.height,
                               b.width, b.height));
}

void check_image(const Image& image) {
  static_cast<void>(get_checked_layout(image.view()));
  if (image.pixels.size() == image.size.area()) return;
  throw UsageError(fmt::format("image.pixels has {} elements; expected {} x {}",
                               image.pixels.size(), image.size.width, image.size.height));
}

}  // namespace likeness
