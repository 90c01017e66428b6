// pane_layout.hpp: the view modes, and how each divides the image area.
#pragma once
#include <array>
#include <cstdint>
#include <vector>

#include "app/window/draw/geometry.hpp"

namespace likeness::window {

enum class View : std::uint8_t { side_by_side, wipe, heat, outlines, population };

/// The area for images, each with a caption above it.
struct PaneLayout {
  Rect area;
  int gap = 0;
  int caption_height = 0;

  /// Splits horizontally or vertically, whichever gives larger images. For `View::wipe`, both panes
  /// are the same rectangle.
  [[nodiscard]] std::array<Rect, 2> get_panes(View view, Size image_size) const;
  /// The largest `count` boxes with the aspect ratio of `image_size`.
  [[nodiscard]] std::vector<Rect> get_grid(int count, Size image_size) const;
  bool operator==(const PaneLayout&) const = default;

 private:
  [[nodiscard]] Size get_cell_size(int columns, int rows) const;
};

}  // namespace likeness::window
