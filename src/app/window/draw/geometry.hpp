// geometry.hpp: arithmetic on rectangles of window pixels.
#pragma once
#include <algorithm>
#include <cmath>

#include "engine/core/extent.hpp"
#include "likeness/shape.hpp"

namespace likeness::window {

[[nodiscard]] inline int round_to_int(double value) { return static_cast<int>(std::lround(value)); }

[[nodiscard]] constexpr int get_right(Rect box) { return box.x + box.width; }
[[nodiscard]] constexpr int get_bottom(Rect box) { return box.y + box.height; }
[[nodiscard]] constexpr Size get_size(Rect box) { return {box.width, box.height}; }
[[nodiscard]] constexpr Rect to_rect(Size size) { return {0, 0, size.width, size.height}; }
[[nodiscard]] constexpr bool is_empty(Rect box) { return box.width <= 0 || box.height <= 0; }

[[nodiscard]] constexpr Point make_point(double x, double y) {
  return {static_cast<float>(x), static_cast<float>(y)};
}

/// Maps normalized coordinates (`u`, `v`) in [0, 1] to a point in `box`.
[[nodiscard]] constexpr Point denormalize_point(Rect box, double u, double v) {
  return make_point(box.x + u * box.width, box.y + v * box.height);
}

/// The inverse of `denormalize_point`.
[[nodiscard]] constexpr Point normalize_point(Rect box, Point point) {
  return make_point((double{point.x} - box.x) / box.width, (double{point.y} - box.y) / box.height);
}

[[nodiscard]] constexpr bool contains(Rect box, Point point) {
  const double x = point.x;
  const double y = point.y;
  return x >= box.x && x < get_right(box) && y >= box.y && y < get_bottom(box);
}

[[nodiscard]] constexpr Rect translate_rect(Rect box, int dx, int dy) {
  return {box.x + dx, box.y + dy, box.width, box.height};
}

[[nodiscard]] constexpr Rect inset(Rect box, int dx, int dy) {
  return {box.x + dx, box.y + dy, box.width - 2 * dx, box.height - 2 * dy};
}

[[nodiscard]] constexpr Rect center_rect(Size size, Rect parent) {
  return {parent.x + (parent.width - size.width) / 2, parent.y + (parent.height - size.height) / 2,
          size.width, size.height};
}

[[nodiscard]] constexpr Rect intersect_rects(Rect a, Rect b) {
  const int x = std::max(a.x, b.x);
  const int y = std::max(a.y, b.y);
  return {x, y, std::max(0, std::min(get_right(a), get_right(b)) - x),
          std::max(0, std::min(get_bottom(a), get_bottom(b)) - y)};
}

// Each of these cuts a strip off one side of `box`, and returns the strip.

constexpr Rect cut_left(Rect& box, int width) {
  box.x += width;
  box.width -= width;
  return {box.x - width, box.y, width, box.height};
}

constexpr Rect cut_right(Rect& box, int width) {
  box.width -= width;
  return {get_right(box), box.y, width, box.height};
}

constexpr Rect cut_top(Rect& box, int height) {
  box.y += height;
  box.height -= height;
  return {box.x, box.y - height, box.width, height};
}

constexpr Rect cut_bottom(Rect& box, int height) {
  box.height -= height;
  return {box.x, get_bottom(box), box.width, height};
}

}  // namespace likeness::window
