// plot.cpp: error against time. Both axes are logarithmic, or a long run would be a flat line.
#include <fmt/core.h>

#include "app/window/ui/panels.hpp"

namespace likeness::window {
namespace {

struct Axes {
  Rect box;
  double seconds = 0;
  double low = 0;
  double high = 0;

  [[nodiscard]] Point at(ErrorSample sample) const {
    const double span = std::max(std::log1p(high) - std::log1p(low), 1e-6);
    return denormalize_point(box, std::log1p(sample.seconds) / std::log1p(seconds),
                             (std::log1p(high) - std::log1p(sample.rmse)) / span);
  }
};

void draw_time_marks(const Widgets& ui, const Axes& axes) {
  constexpr std::array<std::pair<double, std::string_view>, 6> marks{
      {{1, "1 s"}, {10, "10 s"}, {60, "1 min"}, {600, "10 min"}, {3600, "1 h"}, {86400, "1 day"}}};
  const int width = ui.pixels(44);
  int free_from = 0;
  for (const auto& [seconds, name] : marks) {
    const int x = round_to_int(axes.at({seconds, 0}).x);
    if (seconds > axes.seconds || x < free_from) continue;
    ui.canvas.fill({x, axes.box.y, ui.pixels(1), axes.box.height}, theme::control);
    ui.label({std::min(x - width / 2, get_right(axes.box) - width * 3 / 4),
              get_bottom(axes.box) + ui.pixels(4), width, ui.pixels(16)},
             name, {Font::caption, theme::muted, Align::centre});
    free_from = x + width;
  }
}

void shade_below(const Widgets& ui, std::span<const Point> points, int floor) {
  for (std::size_t i = 1; i < points.size(); ++i) {
    const auto [from, to] = std::pair(points[i - 1], points[i]);
    for (int x = round_to_int(from.x); x < round_to_int(to.x); ++x) {
      const int y = round_to_int(std::lerp(from.y, to.y, (x + 0.5 - from.x) / (to.x - from.x)));
      ui.canvas.fill({x, y, 1, floor - y}, theme::replace_alpha(theme::accent, 36));
    }
  }
}

std::vector<Point> points_of(const ErrorCurve& curve, const Axes& axes) {
  std::vector<Point> points(curve.size());
  std::ranges::transform(curve, points.begin(), [&](ErrorSample each) { return axes.at(each); });
  return points;
}

void draw_legend(const Widgets& ui, Rect box) {
  ui.label(cut_top(box, ui.pixels(14)), "best", {Font::caption, theme::accent, Align::right});
  ui.label(cut_top(box, ui.pixels(14)), "generation", {Font::caption, theme::muted, Align::right});
}

}  // namespace

void draw_plot(const Widgets& ui) {
  const Rect frame = ui.session.layout.plot;
  const RunStatistics& history = ui.session.snapshot->history;
  ui.canvas.fill(frame, theme::backdrop, ui.pixels(6));
  ui.pointer.add(
      {frame, "RMSE against time: the best so far, and each generation's as it explores"});
  if (is_empty(intersect_rects(frame, ui.canvas.clip()))) return;
  if (history.best.empty()) {
    return ui.label(frame, "Error against time", {Font::caption, theme::disabled, Align::centre});
  }

  Rect box = inset(frame, ui.pixels(10), ui.pixels(10));
  cut_bottom(box, ui.pixels(12));
  const Rect scale = cut_left(box, ui.pixels(32));
  const auto [low, high] = std::ranges::minmax(history.best, {}, &ErrorSample::rmse);
  const Axes axes{box, std::max(history.seconds, 1.0), low.rmse, high.rmse};
  draw_time_marks(ui, axes);
  draw_legend(ui, box);
  for (const ErrorSample& end : {low, high}) {
    ui.label({scale.x, round_to_int(axes.at(end).y) - ui.pixels(8), scale.width, ui.pixels(16)},
             fmt::format("{:.{}f}", end.rmse, int{end.rmse < 99.95}),
             {Font::caption, theme::muted});
  }

  const std::vector<Point> best = points_of(history.best, axes);
  const float unit = ui.session.layout.scale;
  shade_below(ui, best, get_bottom(box));
  ui.canvas.within(box).stroke(points_of(history.leader, axes), unit, theme::muted);
  ui.canvas.stroke(best, 1.6F * unit, theme::accent);
  ui.canvas.stroke(std::array{best.back(), best.back()}, 6 * unit, theme::accent);
}

}  // namespace likeness::window
