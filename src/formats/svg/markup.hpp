// markup.hpp: the shortest SVG text for numbers, colours and shapes.
#pragma once
#include <cstdint>
#include <string>
#include <string_view>

#include "likeness/shape.hpp"

namespace likeness::svg {

/// Channels that are multiples of this take one hexadecimal digit.
inline constexpr int short_color_step = 17;

/// The syntax of a colour and its opacity.
enum class PaintSyntax : std::uint8_t {
  portable,   ///< An opacity attribute if alpha is below 255. Editors support it.
  short_hex,  ///< `#rgba`, which browsers and librsvg support. Needs `has_short_hex`.
  inherited,  ///< Without opacity, which comes from a group.
  full,       ///< Always six digits and an opacity attribute.
};

[[nodiscard]] std::string format_number(double value, int precision = 2);
/// Whether `#rgba` represents `color` exactly.
[[nodiscard]] bool has_short_hex(Color color);
/// Such as ` fill-opacity=".5"`, for the property "fill" or "stroke".
[[nodiscard]] std::string format_opacity(std::string_view property, std::uint8_t alpha);
[[nodiscard]] std::string format_paint(std::string_view property, Color color, PaintSyntax paint);
/// A stroke inherits `stroke-linecap` from an ancestor.
[[nodiscard]] std::string format_element(const Shape& shape, PaintSyntax paint);

}  // namespace likeness::svg
