// viewport.hpp: zoom and pan.
#pragma once
#include <optional>

#include "app/window/draw/geometry.hpp"

namespace likeness::window {

/// An image's position in a pane, in window pixels.
struct Placement {
  Rect pane;
  Rect bounds;  ///< Of the whole image; exceeds `pane` when zoomed in.

  [[nodiscard]] Rect get_visible_rect() const { return intersect_rects(bounds, pane); }
  /// The visible rectangle, relative to `bounds`.
  [[nodiscard]] Rect get_source_rect() const {
    return translate_rect(get_visible_rect(), -bounds.x, -bounds.y);
  }
  bool operator==(const Placement&) const = default;
};

class Viewport {
 public:
  [[nodiscard]] Placement compute_placement(Size image_size, Rect pane) const;
  [[nodiscard]] bool is_fitted() const { return !longer_side_; }

  void fit_to_pane() { *this = {}; }
  void set_longer_side(int longer_side) { longer_side_ = longer_side; }
  /// Keeps `anchor` fixed. Zooming out stops when the image fits the pane.
  void zoom(const Placement& placement, double factor, Point anchor);
  void pan(const Placement& placement, Point from, Point to);

 private:
  std::optional<double> longer_side_;
  Point center_{0.5F, 0.5F};  // Normalized image coordinates at the pane's center.
};

}  // namespace likeness::window
