#include "app/window/view/mipmap.hpp"

#include <bit>
#include <cstdint>

#include "app/window/draw/geometry.hpp"

namespace likeness::window {
namespace {

/// Two adjacent source indices, and the weight of `second` in [0, 256].
struct Tap {
  int first = 0;
  int second = 0;
  std::uint32_t weight = 0;
};

std::vector<Tap> compute_taps(int extent, int scaled_extent, int start, int count) {
  std::vector<Tap> result;
  for (int i = start; i < start + count; ++i) {
    const double position = std::clamp((i + 0.5) * extent / scaled_extent - 0.5, 0.0, extent - 1.0);
    const int first = static_cast<int>(position);
    result.push_back({first, std::min(first + 1, extent - 1),
                      static_cast<std::uint32_t>(round_to_int(256 * (position - first)))});
  }
  return result;
}

/// Interpolates two channels per multiplication, in 16-bit lanes.
Color lerp_color(Color first, Color second, std::uint32_t weight) {
  constexpr std::uint32_t lane_mask = 0x00FF00FF;
  const auto lerp_lanes = [weight](std::uint32_t a, std::uint32_t b) {
    return (((a & lane_mask) * (256 - weight) + (b & lane_mask) * weight + 0x00800080) >> 8) &
           lane_mask;
  };
  const auto a = std::bit_cast<std::uint32_t>(first);
  const auto b = std::bit_cast<std::uint32_t>(second);
  return std::bit_cast<Color>(lerp_lanes(a, b) | lerp_lanes(a >> 8, b >> 8) << 8);
}

Image resample_bilinear(const Image& source, Size size, Rect region) {
  const std::vector<Tap> columns =
      compute_taps(source.size.width, size.width, region.x, region.width);
  Image result(get_size(region));
  Color* out = result.pixels.data();
  for (const Tap& row : compute_taps(source.size.height, size.height, region.y, region.height)) {
    const Color* upper = &source.at(0, row.first);
    const Color* lower = &source.at(0, row.second);
    for (const Tap& x : columns) {
      *out++ = lerp_color(lerp_color(upper[x.first], upper[x.second], x.weight),
                          lerp_color(lower[x.first], lower[x.second], x.weight), row.weight);
    }
  }
  return result;
}

void scale_channels(Color& pixel, int numerator, int denominator) {
  for (std::uint8_t* channel : {&pixel.r, &pixel.g, &pixel.b}) {
    *channel = std::min(255, (*channel * numerator + denominator / 2) / denominator);
  }
}

}  // namespace

Mipmap::Mipmap(const Image& image) : levels_{image} {
  for (Color& pixel : levels_.front().pixels) {
    if (pixel.a < 255) scale_channels(pixel, pixel.a, 255);
  }
  while (levels_.back().size.longer_side() > 1) {
    const Size size = levels_.back().size;
    const Size half{(size.width + 1) / 2, (size.height + 1) / 2};
    levels_.push_back(resample_bilinear(levels_.back(), half, to_rect(half)));
  }
}

Image Mipmap::resample(Size size, Rect region) const {
  std::size_t level = 0;
  while (level + 1 < levels_.size() &&
         levels_[level + 1].size.longer_side() >= size.longer_side()) {
    ++level;
  }
  Image result = resample_bilinear(levels_[level], size, region);
  for (Color& pixel : result.pixels) {
    if (pixel.a > 0 && pixel.a < 255) scale_channels(pixel, 255, pixel.a);
  }
  return result;
}

}  // namespace likeness::window
