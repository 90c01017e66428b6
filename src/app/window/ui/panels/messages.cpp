// messages.cpp: text that explains: the hint, a notice and the list of keys.
#include "app/window/ui/actions.hpp"
#include "app/window/ui/panels.hpp"

namespace likeness::window {
namespace {

void draw_notification(const Widgets& ui, const Notification& notification) {
  const Rect area = ui.session.layout.stage.area;
  const int padding = ui.pixels(12);
  const Mask& text = ui.fonts.paragraph(notification.text, Font::body, area.width - 6 * padding);
  Rect card = center_rect({text.size.width + 3 * padding, text.size.height + 2 * padding}, area);
  card.y = std::max(area.y, get_bottom(area) - card.height);
  const Canvas canvas = ui.canvas.within(ui.session.layout.backdrop);
  canvas.fill(card, notification.is_error ? theme::danger : theme::accent, ui.pixels(8));
  canvas.fill(inset(card, ui.pixels(1), ui.pixels(1)), theme::panel, ui.pixels(7));
  canvas.stamp(text, center_rect(text.size, card).x, card.y + padding, theme::text);
  ui.pointer.add({.area = card,
                  .hint = "Click to dismiss",
                  .release = [&session = ui.session](Point) { session.notification.reset(); }});
}

constexpr int row_height = 23;

void draw_heading(const Widgets& ui, Rect& column, std::string_view heading) {
  cut_top(column, ui.pixels(8));
  ui.label(cut_top(column, ui.pixels(row_height + 2)), heading, {Font::strong});
}

void draw_key(const Widgets& ui, Rect& column, std::string_view key, std::string_view help) {
  Rect row = cut_top(column, ui.pixels(row_height));
  const Rect cap = inset(cut_left(row, ui.pixels(74)), 0, ui.pixels(2));
  ui.canvas.fill(cap, theme::control, ui.pixels(5));
  ui.label(cap, key, {Font::caption, theme::accent, Align::centre});
  cut_left(row, ui.pixels(12));
  ui.label(row, help);
}

void draw_topic(const Widgets& ui, Rect& column, std::string_view heading, Topic topic) {
  draw_heading(ui, column, heading);
  for (const Action& action : get_actions()) {
    if (action.topic == topic) draw_key(ui, column, action.key, action.help);
  }
}

void draw_keys(const Widgets& ui) {
  const Rect window = ui.session.layout.window;
  const Rect card = center_rect({ui.pixels(740), ui.pixels(516)}, window);
  ui.canvas.fill(window, {0, 0, 0, 150});
  ui.canvas.fill(card, theme::panel, ui.pixels(12));

  Rect right = inset(card, ui.pixels(28), ui.pixels(12));
  Rect left = cut_left(right, right.width / 2);
  draw_topic(ui, left, "See", Topic::view);
  draw_topic(ui, left, "Keep", Topic::file);
  draw_topic(ui, right, "Steer", Topic::control);
  draw_heading(ui, right, "Mouse");
  draw_key(ui, right, "Wheel", "Zoom at the pointer");
  draw_key(ui, right, "Right drag", "Pan, with any tool");
  draw_key(ui, right, "Drop", "Start on a picture or a config");
  ui.pointer.add({.area = window,
                  .release = [&session = ui.session](Point) { session.is_help_visible = false; }});
}

}  // namespace

void draw_messages(const Widgets& ui) {
  if (ui.session.notification) draw_notification(ui, *ui.session.notification);
  if (ui.session.is_help_visible) return draw_keys(ui);
  const std::string hint = ui.pointer.hint();
  ui.label(ui.session.layout.hint, hint.empty() ? "Press ? for the keys. Closing saves." : hint,
           {Font::caption, theme::muted});
}

}  // namespace likeness::window
