#include "app/window/ui/layout.hpp"

#include "app/window/ui/actions.hpp"
#include "app/window/ui/sliders.hpp"

namespace likeness::window {
namespace {

constexpr int margin = 16;
constexpr int button_height = 30;
constexpr int button_gap = 3;
constexpr int group_gap = 10;
constexpr int kind_columns = 3;
constexpr int kind_pitch = 28;
constexpr int tallest_sidebar = 800;  // Any more would only stretch the plot.

enum class Side : std::uint8_t { left, right };

/// Cuts a group's buttons off one side of `row`.
void place(Layout& layout, Group group, Rect& row, Side side) {
  const auto cut = side == Side::left ? cut_left : cut_right;
  const std::size_t count = get_actions().size();
  for (std::size_t n = 0; n < count; ++n) {
    const std::size_t i = side == Side::left ? n : count - 1 - n;
    if (get_actions()[i].button.group != group) continue;
    layout.buttons[i] = cut(row, layout.pixels(get_actions()[i].button.width));
    cut(row, layout.pixels(button_gap));
  }
  cut(row, layout.pixels(group_gap));
}

}  // namespace

Layout::Layout(Size size, float density)
    : scale(std::min({density, static_cast<float>(size.width) / min_window_size.width,
                      static_cast<float>(size.height) / min_window_size.height})),
      window(to_rect(size)),
      buttons(get_actions().size()) {
  Rect rest = window;
  header = cut_top(rest, pixels(button_height + 2 * 10));
  sidebar = cut_right(rest, pixels(296));
  footer = cut_bottom(rest, pixels(112));
  backdrop = rest;
  stage = {inset(rest, pixels(margin), pixels(margin)), pixels(12), pixels(22)};
  stage.area.y -= pixels(4);
  stage.area.height += pixels(4);
  lay_out_header(inset(header, pixels(margin), pixels(10)));
  lay_out_sidebar(inset(sidebar, pixels(margin), pixels(12)));
  lay_out_footer(inset(footer, pixels(margin), 0));
}

void Layout::lay_out_header(Rect row) {
  place(*this, Group::views, row, Side::left);
  place(*this, Group::files, row, Side::right);
  name = row;
}

void Layout::lay_out_sidebar(Rect column) {
  column.height = std::min(column.height, pixels(tallest_sidebar));
  figures = cut_top(column, pixels(134));

  const int count = static_cast<int>(shape_kinds().size());
  const Rect grid =
      cut_bottom(column, (count + kind_columns - 1) / kind_columns * pixels(kind_pitch));
  const int pitch = (grid.width + pixels(button_gap)) / kind_columns;
  for (int i = 0; i < count; ++i) {
    kinds.push_back({grid.x + i % kind_columns * pitch,
                     grid.y + i / kind_columns * pixels(kind_pitch), pitch - pixels(button_gap),
                     pixels(kind_pitch - button_gap)});
  }
  kinds_heading = cut_bottom(column, pixels(26));

  const int slider_count = static_cast<int>(get_sliders().size());
  const int slider_height = std::clamp(column.height / (2 * slider_count), pixels(36), pixels(46));
  Rect stack = cut_bottom(column, slider_count * slider_height);
  for (int i = 0; i < slider_count; ++i) sliders.push_back(cut_top(stack, slider_height));

  cut_bottom(column, pixels(10));
  plot = column;
}

void Layout::lay_out_footer(Rect rows) {
  cut_top(rows, pixels(12));
  Rect upper = cut_top(rows, pixels(button_height));
  place(*this, Group::transport, upper, Side::left);
  scrubber_label = cut_right(upper, pixels(118));
  scrubber = upper;

  cut_top(rows, pixels(8));
  Rect lower = cut_top(rows, pixels(button_height));
  place(*this, Group::tools, lower, Side::left);
  place(*this, Group::edits, lower, Side::left);
  place(*this, Group::zoom, lower, Side::right);
  hint = rows;
}

}  // namespace likeness::window
