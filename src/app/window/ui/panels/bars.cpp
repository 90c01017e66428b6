// bars.cpp: the buttons above and below the stage, and the scrubber.
#include <fmt/core.h>

#include "app/window/ui/actions.hpp"
#include "app/window/ui/panels.hpp"

namespace likeness::window {
namespace {

void draw_button(const Widgets& ui, const Action& action, Rect box) {
  Session& session = ui.session;
  const Button& button = action.button;
  const bool is_on = action.is_on && action.is_on(session);
  const bool is_relabelled = is_on && !button.label_when_on.empty();
  ui.button(
      box, {is_relabelled ? button.label_when_on : button.label, is_on, action.is_enabled(session)},
      fmt::format("{}  ·  {}", action.help, action.key),
      [&session, &action] { press_key(session, action.key, false); });
}

void draw_scrubber(const Widgets& ui) {
  Session& session = ui.session;
  const Rect box = session.layout.scrubber;
  const int shown = session.get_visible_shape_count();
  const int all = session.get_shape_count();
  ui.slider(box, all == 0 ? 0 : 1.0 * shown / all, ui.pointer.is_on(box));
  if (!session.has_image()) return;
  ui.label(session.layout.scrubber_label, fmt::format("{} of {}", shown, all),
           {Font::body, shown < all ? theme::accent : theme::muted, Align::right});
  ui.pointer.add({.area = box,
                  .hint = "Scrub through the shapes in order. Saving always keeps them all.",
                  .drag =
                      [&session, fraction = ui.make_slider_mapping(box)](Point, Point to) {
                        session.set_visible_shape_count(
                            round_to_int(fraction(to) * session.get_shape_count()));
                      },
                  .wheel =
                      [&session](Point, float notches) {
                        session.set_visible_shape_count(session.get_visible_shape_count() +
                                                        round_to_int(notches));
                      }});
}

}  // namespace

void draw_bars(const Widgets& ui) {
  const Layout& layout = ui.session.layout;
  ui.canvas.fill(layout.header, theme::panel);
  ui.canvas.fill(layout.footer, theme::panel);
  if (ui.session.has_image()) {
    ui.label(layout.name, ui.session.snapshot->target->name,
             {Font::strong, theme::text, Align::centre});
  }
  for (std::size_t i = 0; i < get_actions().size(); ++i) {
    if (!is_empty(layout.buttons[i])) draw_button(ui, get_actions()[i], layout.buttons[i]);
  }
  draw_scrubber(ui);
}

}  // namespace likeness::window
