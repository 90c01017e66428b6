// color.hpp: arithmetic on 8-bit colours.
#pragma once
#include "engine/core/portable.hpp"
#include "likeness/image.hpp"

namespace likeness {

inline constexpr Color black{0, 0, 0};
inline constexpr Color white{255, 255, 255};
inline constexpr Color clear_color{0, 0, 0, 0};

/// One channel composited over a `background` level, rounded to 8 bits.
LIKENESS_PORTABLE int composite_channel(int channel, int alpha, int background) {
  return static_cast<int>(
      static_cast<unsigned>(channel * alpha + background * (255 - alpha) + 127) / 255U);
}

/// `color` composited over an opaque `background`.
LIKENESS_PORTABLE Color composite_over(Color color, Color background) {
  const auto mix = [&](int top, int bottom) {
    return static_cast<std::uint8_t>(composite_channel(top, color.a, bottom));
  };
  return {mix(color.r, background.r), mix(color.g, background.g), mix(color.b, background.b)};
}

/// By Rec. 709, in 256ths of a level. Alpha is ignored.
LIKENESS_PORTABLE int compute_luma(Color color) {
  return 54 * color.r + 183 * color.g + 19 * color.b;
}

}  // namespace likeness
