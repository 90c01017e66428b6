#include "engine/evolution/grid_polygon.hpp"

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstdint>
#include <ranges>
#include <string_view>

namespace likeness::engine {
namespace {

/// Twice the signed area of the triangle: positive if it is clockwise.
int compute_orientation(GridPoint a, GridPoint b, GridPoint c) { return cross(b - a, c - a); }

bool is_clockwise(const GridPolygon& polygon) {
  int twice_area = 0;
  for (int i = 0; i < polygon.vertex_count; ++i)
    twice_area += cross(polygon.at(i), polygon.at(i + 1));
  return twice_area > 0;
}

/// Whether the segment from `c` to `d` touches the line through `a` and `b`.
bool touches_line(GridPoint a, GridPoint b, GridPoint c, GridPoint d) {
  return std::int64_t{compute_orientation(a, b, c)} * compute_orientation(a, b, d) <= 0;
}

/// Includes the space, sign or command before the number.
int count_number_bytes(int number) { return 2 + (std::abs(number) > 9) + (std::abs(number) > 99); }

int count_command_bytes(int argument) { return count_number_bytes(argument) + (argument < 0); }

/// The shorter of the absolute and the relative encoding.
int count_edge_bytes(GridPoint from, GridPoint to) {
  const GridPoint delta = to - from;
  if (delta.y == 0) return std::min(count_command_bytes(to.x), count_command_bytes(delta.x));
  if (delta.x == 0) return std::min(count_command_bytes(to.y), count_command_bytes(delta.y));
  return std::min(count_number_bytes(to.x) + count_number_bytes(to.y),
                  count_number_bytes(delta.x) + count_number_bytes(delta.y));
}

}  // namespace

bool is_simple(const GridPolygon& polygon) {
  const int count = polygon.vertex_count;
  for (int i = 0; i < count; ++i) {
    const GridPoint a = polygon.at(i);
    const GridPoint b = polygon.at(i + 1);
    if (compute_orientation(a, b, polygon.at(i + 2)) == 0) return false;
    for (int j = i + 2; j < (i == 0 ? count - 1 : count); ++j) {
      const GridPoint c = polygon.at(j);
      const GridPoint d = polygon.at(j + 1);
      if (touches_line(a, b, c, d) && touches_line(c, d, a, b)) return false;
    }
  }
  return is_clockwise(polygon);
}

int estimate_bytes(const GridPolygon& polygon) {
  constexpr int markup_bytes = std::string_view(R"(<path fill="#rgb" d=""/>)").size();
  // The closing edge is implicit, and the path starts at the vertex that minimizes its length.
  int total_edge_bytes = 0;
  int start_bytes = INT_MAX;
  for (int i = 0; i < polygon.vertex_count; ++i) {
    const GridPoint to = polygon.at(i + 1);
    const int edge_bytes = count_edge_bytes(polygon.at(i), to);
    total_edge_bytes += edge_bytes;
    start_bytes =
        std::min(start_bytes, count_command_bytes(to.x) + count_number_bytes(to.y) - edge_bytes);
  }
  return markup_bytes + (polygon.color.a != 255) + start_bytes + total_edge_bytes;
}

std::optional<GridPolygon> to_grid_polygon(const Shape& shape) {
  const auto round_coordinate = [&](int index) {
    constexpr float max_coordinate = 4096;  // Keeps cross products and 16.16 values within an int.
    return static_cast<int>(round(clamp(shape.geometry[index], -max_coordinate, max_coordinate)));
  };
  GridPolygon polygon{.vertex_count = shape.vertices, .color = shape.color};
  auto& vertices = polygon.vertices;
  for (int i = 0; i < shape.vertices; ++i)
    vertices[i] = {round_coordinate(2 * i), round_coordinate(2 * i + 1)};
  for (int& count = polygon.vertex_count; count >= 3; --count) {
    if (!is_clockwise(polygon)) std::reverse(vertices.begin(), vertices.begin() + count);
    if (is_simple(polygon)) return polygon;
    const int min_area_index = std::ranges::min(std::views::iota(0, count), {}, [&](int i) {
      return std::abs(
          compute_orientation(polygon.at(i + count - 1), vertices[i], polygon.at(i + 1)));
    });
    std::shift_left(vertices.begin() + min_area_index, vertices.end(), 1);
  }
  return std::nullopt;
}

Shape to_shape(const GridPolygon& polygon, int vertex_count) {
  Shape shape{.kind = ShapeKind::polygon,
              .vertices = static_cast<std::uint8_t>(vertex_count),
              .color = polygon.color};
  for (int i = 0; i < vertex_count; ++i) {
    const GridPoint vertex = polygon.at(std::min(i, polygon.vertex_count - 1));
    shape.geometry[2 * i] = static_cast<float>(vertex.x);
    shape.geometry[2 * i + 1] = static_cast<float>(vertex.y);
  }
  return shape;
}

}  // namespace likeness::engine
