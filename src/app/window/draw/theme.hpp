// theme.hpp: the window's colours.
#pragma once
#include <cstdint>

#include "likeness/image.hpp"

namespace likeness::window::theme {

inline constexpr Color backdrop{15, 16, 20};
inline constexpr Color panel{25, 27, 33};
inline constexpr Color control{41, 44, 53};
inline constexpr Color hover{58, 62, 74};
inline constexpr Color text{234, 236, 240};
inline constexpr Color muted{152, 158, 172};
inline constexpr Color disabled{92, 97, 110};
inline constexpr Color accent{255, 178, 84};
inline constexpr Color danger{255, 105, 105};
inline constexpr Color light_check{104, 107, 114};
inline constexpr Color dark_check{80, 83, 90};

[[nodiscard]] constexpr Color replace_alpha(Color color, std::uint8_t alpha) {
  return {color.r, color.g, color.b, alpha};
}

}  // namespace likeness::window::theme
