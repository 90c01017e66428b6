// pixel_error.hpp: the error of one pixel, as every back end defines it.
#pragma once
#include <cstdint>

#include "engine/core/color.hpp"

namespace likeness {

/// The squared RGB error; alpha is ignored.
LIKENESS_PORTABLE std::uint32_t squared_error(Color a, Color b) {
  const int red = a.r - b.r;
  const int green = a.g - b.g;
  const int blue = a.b - b.b;
  return static_cast<std::uint32_t>(red * red + green * green + blue * blue);
}

/// A pixel that was loaded as one little-endian word.
LIKENESS_PORTABLE Color unpack_color(std::uint32_t word) {
  return {static_cast<std::uint8_t>(word), static_cast<std::uint8_t>(word >> 8),
          static_cast<std::uint8_t>(word >> 16), static_cast<std::uint8_t>(word >> 24)};
}

/// The squared RGB error over black plus that over white. Halve the sum over a whole image.
LIKENESS_PORTABLE std::uint32_t twice_composited_error(Color a, Color b) {
  // Over white a channel gains exactly 255 - alpha, so one division serves both backgrounds.
  const int alpha_difference = b.a - a.a;
  const auto compute_channel_error = [=](int channel_a, int channel_b) {
    const int over_black =
        composite_channel(channel_a, a.a, 0) - composite_channel(channel_b, b.a, 0);
    const int over_white = over_black + alpha_difference;
    return over_black * over_black + over_white * over_white;
  };
  return static_cast<std::uint32_t>(compute_channel_error(a.r, b.r) +
                                    compute_channel_error(a.g, b.g) +
                                    compute_channel_error(a.b, b.b));
}

/// The number of pixel errors, of either kind, whose sum fits 32 bits.
inline constexpr int max_pixels_per_sum = 8192;
static_assert(max_pixels_per_sum * 2ULL * 3 * 255 * 255 <= UINT32_MAX);

}  // namespace likeness
