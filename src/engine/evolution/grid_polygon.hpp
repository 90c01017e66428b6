// grid_polygon.hpp: a polygon with integer vertices, and the byte model of its encoding.
#pragma once
#include <array>
#include <optional>

#include "engine/geometry/lane_math.hpp"
#include "likeness/shape.hpp"

namespace likeness::engine {

using GridPoint = Vec2<int>;

struct GridPolygon {
  std::array<GridPoint, limits::vertices> vertices{};
  int vertex_count = 0;
  Color color;

  /// `index` wraps around, and must be below 2 × `vertex_count`.
  [[nodiscard]] GridPoint at(int index) const {
    return vertices[index < vertex_count ? index : index - vertex_count];
  }
};

/// Whether it is clockwise, with no collinear consecutive vertices and no self-intersection.
[[nodiscard]] bool is_simple(const GridPolygon& polygon);

/// The length of the polygon as an SVG path element, within 2 bytes. The annealer calls it for each
/// move, for which `ByteBudget::measure_bytes` is too slow.
[[nodiscard]] int estimate_bytes(const GridPolygon& polygon);

/// Rounds the vertices and removes any that keep it from being simple. Unset if under 3 remain.
[[nodiscard]] std::optional<GridPolygon> to_grid_polygon(const Shape& shape);

/// Repeats the last vertex up to `vertex_count`. The SVG writer omits the repeats.
[[nodiscard]] Shape to_shape(const GridPolygon& polygon, int vertex_count);

}  // namespace likeness::engine
