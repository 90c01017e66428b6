#include "app/window/ui/focus_brush.hpp"

#include "app/window/draw/geometry.hpp"

namespace likeness::window {
namespace {

constexpr float falloff_fraction = 0.3F;  // Of the radius.

/// Matches the weight outside a focus box, so that both kinds of focus are equally strong.
std::uint8_t get_background_weight() { return box_focus({2, 1}, {0, 0, 1, 1}).weights.back(); }

void stamp_brush(WeightMap& focus, Point center, float radius) {
  const int half_extent = static_cast<int>(radius) + 2;
  const Rect area = intersect_rects(
      to_rect(focus.size),
      inset({round_to_int(center.x), round_to_int(center.y)}, -half_extent, -half_extent));
  for (int y = area.y; y < get_bottom(area); ++y) {
    for (int x = area.x; x < get_right(area); ++x) {
      const double distance = std::hypot(x + 0.5 - center.x, y + 0.5 - center.y);
      const int weight =
          round_to_int(255 * std::clamp((1 - distance / radius) / falloff_fraction, 0.0, 1.0));
      std::uint8_t& current_weight = focus.weights[y * focus.size.width + x];
      current_weight = std::max<int>(current_weight, weight);
    }
  }
}

}  // namespace

void paint_focus(WeightMap& focus, Size canvas, Point from, Point to, float radius) {
  if (focus.weights.empty()) focus = {canvas, std::vector(canvas.area(), get_background_weight())};
  radius = std::max(radius, 1.0F);
  const int stamp_count =
      1 + static_cast<int>(std::hypot(to.x - from.x, to.y - from.y) / (falloff_fraction * radius));
  for (int i = 1; i <= stamp_count; ++i) {
    const float fraction = static_cast<float>(i) / static_cast<float>(stamp_count);
    stamp_brush(focus, {std::lerp(from.x, to.x, fraction), std::lerp(from.y, to.y, fraction)},
                radius);
  }
}

}  // namespace likeness::window
