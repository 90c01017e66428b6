// tools.cpp: what the mouse does on a picture.
#include "app/window/ui/focus_brush.hpp"
#include "app/window/ui/panels.hpp"
#include "app/window/view/shape_geometry.hpp"

namespace likeness::window {
namespace {

constexpr int brush_radius = 36;
constexpr double zoom_per_notch = 1.25;

/// A pane. Its framing is looked up on each use, since a drag or a wheel changes it between frames.
struct Pane {
  Session* session;
  View view;
  int index;

  [[nodiscard]] Placement get_placement() const { return session->get_placement(view, index); }
  [[nodiscard]] Size canvas() const { return session->snapshot->best->canvas; }

  [[nodiscard]] Point on_canvas(Point at) const {
    const Point fraction = normalize_point(get_placement().bounds, at);
    return denormalize_point(to_rect(canvas()), fraction.x, fraction.y);
  }

  /// Among the shapes on the screen, which may be a generation behind the run's.
  [[nodiscard]] const Shape* shape_under(Point at) const {
    if (!session->rendered_view || !contains(get_placement().get_visible_rect(), at))
      return nullptr;
    const RenderRequest& request = session->rendered_view->request;
    return find_shape_at(std::span(request.best->shapes).first(request.shape_count), on_canvas(at));
  }

  void pan(Point from, Point to) const { session->viewport.pan(get_placement(), from, to); }

  void wipe_to(Point at) const {
    session->wipe_fraction =
        std::clamp(normalize_point(get_placement().get_visible_rect(), at).x, 0.0F, 1.0F);
  }

  void paint(Point from, Point to) const {
    if (!session->pending_focus) session->pending_focus = *session->focus;
    const double radius =
        1.0 * session->layout.pixels(brush_radius) * canvas().width / get_placement().bounds.width;
    paint_focus(*session->pending_focus, canvas(), on_canvas(from), on_canvas(to),
                static_cast<float>(radius));
  }

  void lift_brush() const {
    if (!session->pending_focus) return;
    session->set_focus(std::move(*session->pending_focus));
    session->pending_focus.reset();
  }

  void erase(Point at) const {
    const Shape* shape = shape_under(at);
    if (shape) session->send_command(&RunController::delete_shape, *shape);
  }
};

/// A bright line with a dark edge, which shows on any picture.
void draw_marker(const Widgets& ui, Rect clip, std::span<const Point> path, Color color) {
  const float unit = ui.session.layout.scale;
  ui.canvas.within(clip).stroke(path, 3.5F * unit, theme::replace_alpha(theme::backdrop, 110));
  ui.canvas.within(clip).stroke(path, 1.6F * unit, color);
}

/// Dims what is out of focus, and leaves the rest clear for its detail to be seen.
void draw_focus(const Widgets& ui, const Placement& placement) {
  const WeightMap& focus = ui.session.pending_focus ? *ui.session.pending_focus : *ui.session.focus;
  if (focus.weights.empty()) return;
  const Rect area = intersect_rects(placement.get_visible_rect(), ui.canvas.clip());
  const Rect bounds = placement.bounds;
  for (int y = area.y; y < get_bottom(area); ++y) {
    const int row = (y - bounds.y) * focus.size.height / bounds.height * focus.size.width;
    for (int x = area.x; x < get_right(area); ++x) {
      const int weight = focus.weights[row + (x - bounds.x) * focus.size.width / bounds.width];
      ui.canvas.blend(x, y, theme::replace_alpha(theme::backdrop, 150), 255 - weight);
    }
  }
}

void use_brush(const Widgets& ui, const Pane& pane, Control& control) {
  draw_focus(ui, pane.get_placement());
  if (ui.pointer.is_on(control.area)) {
    const Point at = ui.pointer.position();
    const auto radius = static_cast<float>(ui.pixels(brush_radius));
    const Size pixel{1, 1};
    const Shape circle{.kind = ShapeKind::circle, .color = {}, .geometry = {at.x, at.y, radius}};
    draw_marker(ui, control.area, flatten_outline(circle, pixel, to_rect(pixel)), theme::accent);
  }
  control.hint = "Paint where detail matters. Zoom in for a finer brush.";
  control.cursor = Cursor::crosshair;
  control.drag = [pane](Point from, Point to) { pane.paint(from, to); };
  control.release = [pane](Point) { pane.lift_brush(); };
}

void use_eraser(const Widgets& ui, const Pane& pane, Control& control) {
  // The shape is marked on both panes, whichever the pointer is on.
  for (const int index : {0, 1}) {
    const Shape* shape = Pane{pane.session, pane.view, index}.shape_under(ui.pointer.position());
    if (!shape) continue;
    draw_marker(ui, control.area,
                flatten_outline(*shape, pane.canvas(), pane.get_placement().bounds), theme::danger);
    break;
  }
  control.hint = "Click a shape to delete it. Evolution fills the gap, unless it is paused.";
  control.cursor = Cursor::crosshair;
  control.release = [pane](Point at) { pane.erase(at); };
}

void draw_wipe_handle(const Widgets& ui, const Pane& pane, Control control) {
  const Rect visible = control.area;
  const Rect line{round_to_int(denormalize_point(visible, ui.session.wipe_fraction, 0).x),
                  visible.y, 0, visible.height};
  control.area = inset(line, -ui.pixels(14), 0);
  control.hint = "Drag to wipe between target and best";
  control.cursor = Cursor::resize_horizontal;
  control.drag = [pane](Point, Point to) { pane.wipe_to(to); };
  control.release = {};
  const Color color = ui.pointer.is_on(control.area) ? theme::accent : theme::text;
  const Rect knob = center_rect({ui.pixels(28), ui.pixels(28)}, line);
  ui.canvas.fill(inset(line, -ui.pixels(1), 0), color);
  ui.canvas.fill(knob, color, knob.width);
  for (const double side : {-1, 1}) {
    const auto at = [&](double x, double y) { return denormalize_point(knob, 0.5 + side * x, y); };
    ui.canvas.stroke(std::array{at(0.13, 0.35), at(0.28, 0.5), at(0.13, 0.65)},
                     1.8F * ui.session.layout.scale, theme::backdrop);
  }
  ui.pointer.add(std::move(control));
}

}  // namespace

void draw_tool(const Widgets& ui, View view, int index) {
  Session& session = ui.session;
  const Pane pane{&session, view, index};
  const auto pan = [pane](Point from, Point to) { pane.pan(from, to); };
  Control control{.area = pane.get_placement().get_visible_rect(),
                  .hint = "Scroll to zoom, drag to pan",
                  .drag = pan,
                  .other_drag = pan,
                  .wheel =
                      [pane](Point at, float notches) {
                        pane.session->viewport.zoom(pane.get_placement(),
                                                    std::pow(zoom_per_notch, notches), at);
                      },
                  .cursor = session.viewport.is_fitted() ? Cursor::arrow : Cursor::move};
  if (session.is_active() && session.tool == Tool::focus) {
    use_brush(ui, pane, control);
  } else if (session.is_active() && session.tool == Tool::erase) {
    control.drag = {};
    use_eraser(ui, pane, control);
  } else if (view == View::wipe && session.viewport.is_fitted()) {
    control.hint = "Scroll to zoom, drag to wipe";
    control.cursor = Cursor::resize_horizontal;
    control.drag = [pane](Point, Point to) { pane.wipe_to(to); };
  }
  ui.pointer.add(control);
  if (view == View::wipe) draw_wipe_handle(ui, pane, std::move(control));
}

}  // namespace likeness::window
