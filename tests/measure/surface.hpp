// surface.hpp: an image in an arbitrary pixel order and pitch.
#pragma once
#include <array>
#include <random>
#include <string_view>
#include <vector>

#include "likeness/image.hpp"

namespace likeness::test {

struct PixelFormat {
  PixelOrder order;
  std::string_view bytes;
};

inline constexpr std::array<PixelFormat, 10> pixel_formats{{{PixelOrder::rgb, "rgb"},
                                                            {PixelOrder::bgr, "bgr"},
                                                            {PixelOrder::rgba, "rgba"},
                                                            {PixelOrder::bgra, "bgra"},
                                                            {PixelOrder::argb, "argb"},
                                                            {PixelOrder::abgr, "abgr"},
                                                            {PixelOrder::rgbx, "rgbx"},
                                                            {PixelOrder::bgrx, "bgrx"},
                                                            {PixelOrder::xrgb, "xrgb"},
                                                            {PixelOrder::xbgr, "xbgr"}}};
inline constexpr PixelFormat rgb = pixel_formats[0];
inline constexpr PixelFormat bgra = pixel_formats[3];

/// All but red, green and blue is garbage. The memory ends with the last pixel, so that a sanitizer
/// catches a read beyond it.
struct Surface {
  Surface(const Image& image, PixelFormat format, std::size_t padding)
      : size(image.size),
        pitch(format.bytes.size() * size.width + padding),
        order(format.order),
        bytes(pitch * size.height - padding) {
    std::minstd_rand random(pitch + image.pixels[0].r);
    for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random() >> 8);
    const std::size_t red = format.bytes.find('r');
    const std::size_t green = format.bytes.find('g');
    const std::size_t blue = format.bytes.find('b');
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) {
        std::uint8_t* pixel = &bytes[y * pitch + x * format.bytes.size()];
        const Color color = image.at(x, y);
        pixel[red] = color.r;
        pixel[green] = color.g;
        pixel[blue] = color.b;
      }
    }
  }

  [[nodiscard]] ImageView view() const { return {bytes.data(), size, pitch, order}; }

  Size size;
  std::size_t pitch;
  PixelOrder order;
  std::vector<std::uint8_t> bytes;
};

}  // namespace likeness::test
