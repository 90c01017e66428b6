// image.hpp: 8-bit sRGB pixels, borrowed or owned.
#pragma once
#include <cstddef>
#include <cstdint>
#include <vector>

namespace likeness {

struct Size {
  int width = 0;
  int height = 0;

  [[nodiscard]] constexpr int longer_side() const { return width > height ? width : height; }
  [[nodiscard]] constexpr std::size_t area() const {
    return static_cast<std::size_t>(width) * static_cast<std::size_t>(height);
  }
  bool operator==(const Size&) const = default;
};

struct Rect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  bool operator==(const Rect&) const = default;
};

/// sRGB with straight (not premultiplied) alpha.
struct Color {
  std::uint8_t r = 0;
  std::uint8_t g = 0;
  std::uint8_t b = 0;
  std::uint8_t a = 255;

  bool operator==(const Color&) const = default;
};

/// The order of a pixel's bytes in memory. `x` is a byte that means nothing.
enum class PixelOrder : std::uint8_t { rgb, bgr, rgba, bgra, argb, abgr, rgbx, bgrx, xrgb, xbgr };

/// Pixels that someone else owns, such as an SDL surface's.
struct ImageView {
  const void* pixels = nullptr;
  Size size;
  std::size_t pitch = 0;  ///< Bytes from the start of one row to the start of the next.
  PixelOrder order = PixelOrder::rgba;

  /// The part inside `region`, without a copy. Throws UsageError if it reaches outside.
  [[nodiscard]] ImageView crop(Rect region) const;
};

/// Owned pixels, row after row with no padding. Any thread may read a const Image.
struct Image {
  Size size;
  std::vector<Color> pixels;

  Image() = default;
  explicit Image(Size extent, Color fill = {}) : size(extent), pixels(extent.area(), fill) {}
  /// Copies a view. Throws UsageError if it is empty or its pitch is shorter than a row.
  explicit Image(const ImageView& view);

  [[nodiscard]] Color& at(int x, int y) { return pixels[index(x, y)]; }
  [[nodiscard]] const Color& at(int x, int y) const { return pixels[index(x, y)]; }
  [[nodiscard]] ImageView view() const {
    return {pixels.data(), size, sizeof(Color) * static_cast<std::size_t>(size.width)};
  }
  /// Whether any pixel is less than opaque.
  [[nodiscard]] bool has_transparency() const;
  bool operator==(const Image&) const = default;

 private:
  [[nodiscard]] std::size_t index(int x, int y) const {
    return Size{size.width, y}.area() + static_cast<std::size_t>(x);
  }
};

/// An alpha channel: one value per pixel in row-major order, where 0 is fully transparent.
struct AlphaMask {
  Size size;
  std::vector<std::uint8_t> values;

  bool operator==(const AlphaMask&) const = default;
};

/// `size` in the same proportions with the given longer side; neither side falls below 1.
[[nodiscard]] Size with_longer_side(Size size, int longer_side);

}  // namespace likeness
