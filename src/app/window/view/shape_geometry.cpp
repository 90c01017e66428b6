#include "app/window/view/shape_geometry.hpp"

#include <numbers>

#include "app/window/draw/geometry.hpp"

namespace likeness::window {
namespace {

/// Keeps the flattening error below 0.25 px for a curve that spans `extent` pixels.
int get_segment_count(double extent) {
  return std::clamp(round_to_int(5 * std::sqrt(extent)), 8, 1024);
}

std::vector<Point> sample_curve(int segment_count, const auto& evaluate_point) {
  std::vector<Point> points;
  for (int i = 0; i <= segment_count; ++i)
    points.push_back(evaluate_point(1.0 * i / segment_count));
  return points;
}

std::vector<Point> to_polyline(const PolygonOutline& polygon, double /*zoom*/) {
  std::vector<Point> points = polygon.vertices;
  points.push_back(points.front());
  return points;
}

std::vector<Point> to_polyline(const EllipseOutline& ellipse, double zoom) {
  const double cos = std::cos(ellipse.degrees * std::numbers::pi / 180);
  const double sin = std::sin(ellipse.degrees * std::numbers::pi / 180);
  return sample_curve(get_segment_count(zoom * std::hypot(ellipse.rx, ellipse.ry)), [&](double t) {
    const double u = ellipse.rx * std::cos(2 * std::numbers::pi * t);
    const double v = ellipse.ry * std::sin(2 * std::numbers::pi * t);
    return make_point(ellipse.centre.x + u * cos - v * sin, ellipse.centre.y + u * sin + v * cos);
  });
}

std::vector<Point> to_polyline(const StrokeOutline& stroke, double zoom) {
  const auto [a, b, c] = std::array{stroke.from, stroke.control, stroke.to};
  const double second_difference = std::hypot(a.x - 2 * b.x + c.x, a.y - 2 * b.y + c.y);
  return sample_curve(get_segment_count(zoom * second_difference), [&stroke](double t) {
    const auto evaluate_bezier = [t](double from, double control, double to) {
      return std::lerp(std::lerp(from, control, t), std::lerp(control, to, t), t);
    };
    return make_point(evaluate_bezier(stroke.from.x, stroke.control.x, stroke.to.x),
                      evaluate_bezier(stroke.from.y, stroke.control.y, stroke.to.y));
  });
}

}  // namespace

std::vector<Point> flatten_outline(const Shape& shape, Size canvas, Rect bounds) {
  const double zoom = static_cast<double>(bounds.width) / canvas.width;
  std::vector<Point> points = std::visit(
      [zoom](const auto& outline) { return to_polyline(outline, zoom); }, outline_of(shape));
  for (Point& point : points) {
    const Point fraction = normalize_point(to_rect(canvas), point);
    point = denormalize_point(bounds, fraction.x, fraction.y);
  }
  return points;
}

const Shape* find_shape_at(std::span<const Shape> shapes, Point point) {
  // Below 0.5, so that subpixel-width strokes can be hit.
  constexpr float min_coverage = 0.3F;
  const auto found = std::find_if(shapes.rbegin(), shapes.rend(), [point](const Shape& shape) {
    return coverage_at(shape, point) > min_coverage;
  });
  return found == shapes.rend() ? nullptr : &*found;
}

}  // namespace likeness::window
