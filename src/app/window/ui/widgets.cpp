#include "app/window/ui/widgets.hpp"

namespace likeness::window {
namespace {

constexpr int knob_radius = 7;

}  // namespace

void Widgets::label(Rect box, std::string_view text, TextStyle style) const {
  if (is_empty(intersect_rects(box, canvas.clip()))) return;
  const Mask& mask = fonts.line(std::string(text), style.font, box.width);
  const int spare = box.width - mask.size.width;
  canvas.stamp(mask, box.x + spare * static_cast<int>(style.align) / 2,
               center_rect(mask.size, box).y, style.color);
}

void Widgets::button(Rect box, ButtonLook style, std::string hint,
                     std::function<void()> click) const {
  const bool is_lit = style.is_enabled && pointer.is_on(box);
  Color face = is_lit ? theme::hover : theme::control;
  Color ink = style.is_enabled ? theme::text : theme::disabled;
  if (style.is_on && style.is_enabled) {
    face = is_lit ? mix_colors(theme::accent, theme::text, 60) : theme::accent;
    ink = theme::backdrop;
  }
  canvas.fill(box, face, pixels(6));
  label(box, style.label, {style.font, ink, Align::centre});
  pointer.add({.area = box,
               .hint = std::move(hint),
               .release = [box, is_enabled = style.is_enabled, click = std::move(click)](Point at) {
                 if (is_enabled && contains(box, at)) click();
               }});
}

void Widgets::slider(Rect box, double fraction, bool is_lit) const {
  const int radius = pixels(knob_radius);
  const Rect track = center_rect({box.width, pixels(4)}, box);
  const int knob =
      round_to_int(denormalize_point(inset(box, radius, 0), std::clamp(fraction, 0.0, 1.0), 0).x);
  canvas.fill(track, theme::hover, pixels(2));
  canvas.fill({track.x, track.y, knob - track.x, track.height}, theme::accent, pixels(2));
  canvas.fill(center_rect({2 * radius, 2 * radius}, {knob, box.y, 0, box.height}),
              is_lit ? theme::accent : theme::text, radius);
}

std::function<double(Point)> Widgets::make_slider_mapping(Rect box) const {
  return [way = inset(box, pixels(knob_radius), 0)](Point at) {
    return std::clamp(normalize_point(way, at).x, 0.0F, 1.0F);
  };
}

}  // namespace likeness::window
