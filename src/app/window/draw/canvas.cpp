#include "app/window/draw/canvas.hpp"

#include <utility>

namespace likeness::window {
namespace {

/// For a pixel whose centre lies `depth` inside an edge.
int coverage_at_depth(double depth) {
  return static_cast<int>(255 * std::clamp(depth + 0.5, 0.0, 1.0));
}

/// The pixels from `low` to `high` that touch the interval between `a` and `b`, grown by `reach`.
std::pair<int, int> pixels_between(double a, double b, double reach, int low, int high) {
  const auto limited = [=](double value) {
    return static_cast<int>(std::clamp<double>(value, low, high));
  };
  return {limited(std::min(a, b) - reach), limited(std::max(a, b) + reach + 1)};
}

}  // namespace

Canvas Canvas::within(Rect box) const {
  Canvas inner = *this;
  inner.clip_ = intersect_rects(clip_, box);
  return inner;
}

void Canvas::fill_span(int from, int to, int y, Color color) const {
  if (color.a < 255) {
    for (int x = from; x < to; ++x) blend(x, y, color);
  } else if (from < to) {
    std::fill_n(&image_->at(from, y), to - from, color);
  }
}

void Canvas::fill(Rect box, Color color, int corner_radius) const {
  const Rect area = intersect_rects(box, clip_);
  const int radius = std::min({corner_radius, box.width / 2, box.height / 2});
  const Rect core = inset(box, radius, radius);
  for (int y = area.y; y < get_bottom(area); ++y) {
    const double dy = std::max(core.y - (y + 0.5), y + 0.5 - get_bottom(core));
    if (dy <= 0) {
      fill_span(area.x, get_right(area), y, color);
      continue;
    }
    for (int x = area.x; x < get_right(area); ++x) {
      const double dx = std::max({core.x - (x + 0.5), x + 0.5 - get_right(core), 0.0});
      blend(x, y, color, coverage_at_depth(radius - std::sqrt(dx * dx + dy * dy)));
    }
  }
}

void Canvas::stroke(std::span<const Point> points, float width, Color color) const {
  for (std::size_t i = 1; i < points.size(); ++i) segment(points[i - 1], points[i], width, color);
}

void Canvas::segment(Point from, Point to, float width, Color color) const {
  const double dx = to.x - from.x;
  const double dy = to.y - from.y;
  const double inverse_square = 1 / std::max(dx * dx + dy * dy, 1e-12);
  const double reach = width / 2 + 0.5;
  const auto x_at = [&](double y) { return from.x + dx * std::clamp((y - from.y) / dy, 0.0, 1.0); };

  const auto [top, bottom] = pixels_between(from.y, to.y, reach, clip_.y, get_bottom(clip_));
  for (int y = top; y < bottom; ++y) {
    const auto [left, right] =
        pixels_between(dy == 0 ? from.x : x_at(y + 0.5 - reach),
                       dy == 0 ? to.x : x_at(y + 0.5 + reach), reach, clip_.x, get_right(clip_));
    for (int x = left; x < right; ++x) {
      double px = x + 0.5 - from.x;
      double py = y + 0.5 - from.y;
      const double along = std::clamp((px * dx + py * dy) * inverse_square, 0.0, 1.0);
      px -= along * dx;
      py -= along * dy;
      blend(x, y, color, coverage_at_depth(width / 2 - std::sqrt(px * px + py * py)));
    }
  }
}

void Canvas::draw(const Image& image, Rect box) const {
  const Rect area = intersect_rects(box, clip_);
  if (is_empty(area)) return;
  const auto source = [](std::int64_t offset, int own, int stretched) {
    return static_cast<int>(offset * own / stretched);
  };
  std::vector<int> columns;
  for (int x = area.x; box.width != image.size.width && x < get_right(area); ++x) {
    columns.push_back(source(x - box.x, image.size.width, box.width));
  }
  for (int y = area.y; y < get_bottom(area); ++y) {
    const Color* row = &image.at(0, source(y - box.y, image.size.height, box.height));
    Color* out = &image_->at(area.x, y);
    if (columns.empty()) std::copy_n(row + (area.x - box.x), area.width, out);
    for (const int column : columns) *out++ = row[column];
  }
}

void Canvas::stamp(const Mask& mask, int x, int y, Color color) const {
  const Rect area = intersect_rects(translate_rect(to_rect(mask.size), x, y), clip_);
  for (int row = area.y; row < get_bottom(area); ++row) {
    for (int column = area.x; column < get_right(area); ++column) {
      const int coverage = mask.coverage[(row - y) * mask.size.width + column - x];
      if (coverage > 0) blend(column, row, color, coverage);
    }
  }
}

}  // namespace likeness::window
