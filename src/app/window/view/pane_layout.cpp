#include "app/window/view/pane_layout.hpp"

namespace likeness::window {

Size PaneLayout::get_cell_size(int columns, int rows) const {
  return {std::max(1, (area.width + gap) / columns - gap),
          std::max(1, (area.height + gap) / rows - gap - caption_height)};
}

std::array<Rect, 2> PaneLayout::get_panes(View view, Size image_size) const {
  const auto make_pane = [this](Size size) {
    return translate_rect(to_rect(size), area.x, area.y + caption_height);
  };
  if (view == View::wipe) return {make_pane(get_cell_size(1, 1)), make_pane(get_cell_size(1, 1))};
  const Size horizontal = get_cell_size(2, 1);
  const Size vertical = get_cell_size(1, 2);
  // A horizontal split is easier to compare, so a vertical one must give 1.5 times the area.
  if (fit_size(image_size, vertical).area() * 2 > fit_size(image_size, horizontal).area() * 3) {
    return {make_pane(vertical),
            translate_rect(make_pane(vertical), 0, vertical.height + gap + caption_height)};
  }
  return {make_pane(horizontal), translate_rect(make_pane(horizontal), horizontal.width + gap, 0)};
}

std::vector<Rect> PaneLayout::get_grid(int count, Size image_size) const {
  const auto get_row_count = [count](int columns) { return (count + columns - 1) / columns; };
  const auto get_thumbnail_size = [&](int columns) {
    return fit_size(image_size, get_cell_size(columns, get_row_count(columns)));
  };
  if (count == 0) return {};
  const int max_rows = std::max(1, (area.height + gap) / (1 + gap + caption_height));
  int columns = (count + max_rows - 1) / max_rows;
  for (int candidate = columns + 1; candidate <= count; ++candidate) {
    if (get_thumbnail_size(candidate).area() > get_thumbnail_size(columns).area())
      columns = candidate;
  }
  const Size size = get_thumbnail_size(columns);
  const Size pitch{size.width + gap, size.height + gap + caption_height};
  const Rect block =
      center_rect({pitch.width * columns - gap, pitch.height * get_row_count(columns) - gap}, area);
  std::vector<Rect> boxes;
  boxes.reserve(count);
  for (int i = 0; i < count; ++i) {
    boxes.push_back(translate_rect(to_rect(size), block.x + i % columns * pitch.width,
                                   block.y + i / columns * pitch.height + caption_height));
  }
  return boxes;
}

}  // namespace likeness::window
