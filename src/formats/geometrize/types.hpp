// types.hpp: Geometrize's shape types, and the limits of Geometrize and Forza.
#pragma once
#include <algorithm>
#include <array>
#include <cstddef>

#include "likeness/shape.hpp"

namespace likeness {

struct GeometrizeType {
  ShapeKind kind;
  std::size_t value_count;  ///< The length of `data`.
};

/// The web application's code is the index, and the desktop's is two to that power.
inline constexpr std::array<GeometrizeType, 8> geometrize_types{{
    {ShapeKind::rectangle, 4},
    {ShapeKind::rotated_rectangle, 5},
    {ShapeKind::triangle, 6},
    {ShapeKind::ellipse, 4},
    {ShapeKind::rotated_ellipse, 5},
    {ShapeKind::circle, 3},
    {ShapeKind::line, 4},
    {ShapeKind::curve, 6},
}};

/// In canvas pixels.
inline constexpr float geometrize_stroke_width = 1;
/// Forza importers read a colour whose four channels are all 0 or 1 on a scale of 0 to 1.
inline constexpr int min_forza_alpha = 2;

inline constexpr int max_forza_layers = 3000;

/// The importers reserve four layers for masks and one for a visible background.
[[nodiscard]] constexpr int get_max_forza_shape_count(bool visible_background) {
  return max_forza_layers - 4 - (visible_background ? 1 : 0);
}

/// The index of the kind's type, or the table's size if it has none.
[[nodiscard]] constexpr std::size_t get_geometrize_index(ShapeKind kind) {
  return static_cast<std::size_t>(std::ranges::find(geometrize_types, kind, &GeometrizeType::kind) -
                                  geometrize_types.begin());
}

[[nodiscard]] constexpr bool is_geometrize_kind(ShapeKind kind) {
  return get_geometrize_index(kind) < geometrize_types.size();
}

/// Forza has only the rotated ellipse. The other two are special cases of it.
[[nodiscard]] constexpr bool is_forza_kind(ShapeKind kind) {
  return kind == ShapeKind::rotated_ellipse || kind == ShapeKind::ellipse ||
         kind == ShapeKind::circle;
}

}  // namespace likeness
