// sidebar.cpp: the run's figures, and the settings that steer it.
#include <fmt/core.h>

#include "app/window/ui/panels.hpp"
#include "app/window/ui/text_format.hpp"

namespace likeness::window {
namespace {

void draw_figure(const Widgets& ui, Rect box, std::string_view name, const std::string& value) {
  ui.label(cut_top(box, ui.pixels(16)), name, {Font::caption, theme::muted});
  ui.label(cut_top(box, ui.pixels(18)), ui.session.has_image() ? value : "–", {Font::strong});
}

std::string_view state_of(const Session& session) {
  if (!session.has_image()) return "waiting";
  if (!session.is_active()) return "finished";
  if (!session.is_synchronized) return "applying…";
  return session.paused ? "paused" : "evolving";
}

void draw_figures(const Widgets& ui) {
  const Session& session = ui.session;
  const Snapshot& now = *session.snapshot;
  Rect rest = session.layout.figures;
  const int column = rest.width / 3;

  Rect names = cut_top(rest, ui.pixels(16));
  ui.label(names, "RMSE", {Font::caption, theme::muted});
  ui.label(names, state_of(session), {Font::caption, theme::muted, Align::right});
  Rect headline = cut_top(rest, ui.pixels(40));
  ui.label(headline, session.has_image() ? fmt::format("{:.2f}", now.progress.rmse) : "–",
           {Font::headline, theme::accent});
  if (session.has_image()) {
    ui.label(cut_top(headline, ui.pixels(20)), format_duration(now.history.seconds),
             {Font::strong, theme::text, Align::right});
    ui.label(headline, format_compact(now.history.generation_rate) + " gen/s",
             {Font::caption, theme::muted, Align::right});
  }

  cut_top(rest, ui.pixels(8));
  Rect row = cut_top(rest, ui.pixels(40));
  draw_figure(ui, cut_left(row, column + ui.pixels(4)), "Generation",
              std::to_string(now.progress.generation));
  draw_figure(ui, cut_left(row, column - ui.pixels(12)), "Shapes",
              std::to_string(session.get_shape_count()));
  draw_figure(ui, row, "Candidates/s", format_compact(now.history.candidate_rate));
  if (session.has_image()) {
    ui.label(cut_top(rest, ui.pixels(20)), now.target->device, {Font::caption, theme::muted});
  }
}

void draw_slider(const Widgets& ui, const Slider& slider, Rect box) {
  Session& session = ui.session;
  const bool is_held = session.slider_drag && session.slider_drag->slider == &slider;
  const std::string value = is_held ? session.slider_drag->value : session.get_slider_value(slider);
  const auto last = static_cast<double>(slider.tick_values.size() - 1);

  Rect rest = box;
  const Rect heading = cut_top(rest, ui.pixels(18));
  ui.label(heading, slider.label, {Font::body, theme::muted});
  ui.label(heading, value, {Font::strong, is_held ? theme::accent : theme::text, Align::right});
  const Rect track = cut_top(rest, ui.pixels(18));
  ui.slider(track, slider.get_position(value) / last, ui.pointer.is_on(track));
  ui.pointer.add(
      {.area = track,
       .hint = std::string(slider.help),
       .drag =
           [&session, &slider, last, fraction = ui.make_slider_mapping(track)](Point, Point to) {
             session.slider_drag = {&slider, slider.tick_values[round_to_int(fraction(to) * last)]};
           },
       .release =
           [&session, &slider](Point) {
             if (session.slider_drag) session.set_slider_value(slider, session.slider_drag->value);
             session.slider_drag.reset();
           }});
}

std::string short_name(ShapeKind kind) {
  constexpr std::string_view rotated = "rotated-";
  std::string name(name_of(kind));
  return name.starts_with(rotated) ? name.replace(0, rotated.size(), "↻ ") : name;
}

}  // namespace

void draw_sidebar(const Widgets& ui) {
  Session& session = ui.session;
  const Layout& layout = session.layout;
  ui.canvas.fill(layout.sidebar, theme::panel);
  draw_figures(ui);
  draw_plot(ui);
  for (std::size_t i = 0; i < get_sliders().size(); ++i)
    draw_slider(ui, get_sliders()[i], layout.sliders[i]);
  ui.label(layout.kinds_heading, "Kinds", {Font::body, theme::muted});
  for (std::size_t i = 0; i < shape_kinds().size(); ++i) {
    const ShapeKind kind = shape_kinds()[i];
    ui.button(layout.kinds[i],
              {short_name(kind), session.is_kind_enabled(kind), true, Font::caption},
              fmt::format("Allow or forbid the kind \"{}\"", name_of(kind)),
              [&session, kind] { session.toggle_kind(kind); });
  }
}

}  // namespace likeness::window
