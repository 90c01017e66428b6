// shape.hpp: one translucent shape, and the kinds that there are.
#pragma once
#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "likeness/image.hpp"
#include "likeness/limits.hpp"

namespace likeness {

/// Each comment lists the kind's geometry. Lengths are pixels of the genome's canvas, whose top
/// left corner is 0,0. Angles are degrees, clockwise. Strokes have round caps.
enum class ShapeKind : std::uint8_t {
  triangle,           ///< x0 y0 x1 y1 x2 y2
  rectangle,          ///< x0 y0 x1 y1 (opposite corners)
  rotated_rectangle,  ///< x y half-width half-height angle
  circle,             ///< x y radius
  ellipse,            ///< x y rx ry
  rotated_ellipse,    ///< x y rx ry angle
  polygon,            ///< x y for each vertex; may be concave, but its edges do not cross
  line,               ///< x0 y0 x1 y1 width
  curve,              ///< x0 y0 control-x control-y x1 y1 width (a quadratic Bézier)
};

inline constexpr int max_parameters = 2 * limits::vertices;

struct Shape {
  ShapeKind kind = ShapeKind::triangle;
  std::uint8_t vertices = 0;  ///< Of a polygon; 0 for every other kind.
  std::uint8_t stage = 0;     ///< The stage whose limits this shape obeys.
  Color color;
  std::array<float, max_parameters> geometry{};  ///< Zero past `parameter_count`.

  bool operator==(const Shape&) const = default;
};

struct Point {
  float x = 0;
  float y = 0;
};

struct PolygonOutline {
  std::vector<Point> vertices;
};

struct EllipseOutline {
  Point centre;
  float rx = 0;
  float ry = 0;
  float degrees = 0;
};

/// A quadratic Bézier with round caps. A straight one has its control point half way.
struct StrokeOutline {
  Point from;
  Point control;
  Point to;
  float width = 0;
};

/// Every kind is drawn as one of these, so an exporter need know no kind.
using Outline = std::variant<PolygonOutline, EllipseOutline, StrokeOutline>;

// Any thread may call the functions below, and none throws.

[[nodiscard]] std::span<const ShapeKind> shape_kinds();
/// The name that users type, such as "rotated-ellipse".
[[nodiscard]] std::string_view name_of(ShapeKind kind);
/// False for strokes.
[[nodiscard]] bool is_filled(ShapeKind kind);
/// How many numbers of `geometry` the shape uses.
[[nodiscard]] int parameter_count(const Shape& shape);
[[nodiscard]] Outline outline_of(const Shape& shape);
/// The share of the pixel-sized square about `point` that the shape covers, from 0 to 1.
[[nodiscard]] float coverage_at(const Shape& shape, Point point);

}  // namespace likeness
