#include "likeness/shape.hpp"

#include <algorithm>
#include <cmath>

#include "engine/geometry/shape_traits.hpp"

namespace likeness {
namespace {

using namespace engine;

Point to_point(Vec2<float> v) { return {v.x, v.y}; }

template <int Capacity>
Outline to_outline(const Polygon<float, Capacity>& polygon) {
  PolygonOutline outline;
  for (int i = 0; i < polygon.vertex_count; ++i)
    outline.vertices.push_back(to_point(polygon.get_vertex(i)));
  return outline;
}

Outline to_outline(const Ellipse<float>& ellipse) {
  return EllipseOutline{to_point(ellipse.get_center()), ellipse.get_radii().x,
                        ellipse.get_radii().y, ellipse.values[4]};
}

Outline to_outline(const Stroke<float>& stroke) {
  return StrokeOutline{to_point(stroke.get_point(0)), to_point(stroke.get_point(1)),
                       to_point(stroke.get_point(2)), stroke.get_width()};
}

Shape make_default_shape(ShapeKind kind) {
  Shape shape;
  shape.kind = kind;
  return shape;
}

}  // namespace

std::span<const ShapeKind> shape_kinds() {
  static constexpr auto kinds = [] {
    std::array<ShapeKind, kind_count> all{};
    for (int i = 0; i < kind_count; ++i) all[i] = static_cast<ShapeKind>(i);
    return all;
  }();
  return kinds;
}

std::string_view name_of(ShapeKind kind) {
  return dispatch_shape_kind(make_default_shape(kind),
                             [](auto traits) { return decltype(traits)::Definition::name; });
}

bool is_filled(ShapeKind kind) {
  return !std::holds_alternative<StrokeOutline>(outline_of(make_default_shape(kind)));
}

int parameter_count(const Shape& shape) {
  return dispatch_shape_kind(shape, [](auto traits) { return traits.count(); });
}

Outline outline_of(const Shape& shape) {
  return dispatch_shape_kind(
      shape, [&](auto traits) { return to_outline(traits.make_geometry(shape.geometry.data())); });
}

}  // namespace likeness
