#include "app/window/view/viewport.hpp"

#include "likeness/limits.hpp"

namespace likeness::window {
namespace {

/// Centers an image that fits; otherwise clamps the offset so that the image covers the pane.
int compute_offset(int extent, int pane_extent, double center) {
  if (extent <= pane_extent) return (pane_extent - extent) / 2;
  return std::clamp(round_to_int(pane_extent / 2.0 - center * extent), pane_extent - extent, 0);
}

}  // namespace

Placement Viewport::compute_placement(Size image_size, Rect pane) const {
  const Size size = longer_side_ ? with_longer_side(image_size, round_to_int(*longer_side_))
                                 : fit_size(image_size, get_size(pane));
  return {pane,
          {pane.x + compute_offset(size.width, pane.width, center_.x),
           pane.y + compute_offset(size.height, pane.height, center_.y), size.width, size.height}};
}

void Viewport::zoom(const Placement& placement, double factor, Point anchor) {
  const Size size = get_size(placement.bounds);
  const double side = std::min<double>(size.longer_side() * factor, limits::output_size);
  if (factor < 1 && side <= fit_size(size, get_size(placement.pane)).longer_side() + 1)
    return fit_to_pane();
  const double scale = side / size.longer_side();
  const Point anchor_uv = normalize_point(placement.bounds, anchor);
  const Point pane_center =
      normalize_point(placement.bounds, denormalize_point(placement.pane, 0.5, 0.5));
  center_ = make_point(anchor_uv.x + (pane_center.x - anchor_uv.x) / scale,
                       anchor_uv.y + (pane_center.y - anchor_uv.y) / scale);
  longer_side_ = side;
}

void Viewport::pan(const Placement& placement, Point from, Point to) {
  if (is_fitted()) return;
  const Point pane_center = denormalize_point(placement.pane, 0.5, 0.5);
  center_ = normalize_point(placement.bounds,
                            {pane_center.x + from.x - to.x, pane_center.y + from.y - to.y});
}

}  // namespace likeness::window
