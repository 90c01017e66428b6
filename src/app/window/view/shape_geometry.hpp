// shape_geometry.hpp: shape outlines and hit testing for the screen.
#pragma once
#include <span>
#include <vector>

#include "likeness/genome.hpp"

namespace likeness::window {

/// The shape's outline, or a stroke's centerline, with `canvas` mapped onto `bounds`.
[[nodiscard]] std::vector<Point> flatten_outline(const Shape& shape, Size canvas, Rect bounds);

/// The topmost shape at a point of the canvas, or null.
[[nodiscard]] const Shape* find_shape_at(std::span<const Shape> shapes, Point point);

}  // namespace likeness::window
