// layout.hpp: where everything is, for a window of any size and density.
#pragma once
#include <vector>

#include "app/window/view/pane_layout.hpp"

namespace likeness::window {

/// Sizes are in layout units, which are pixels on an ordinary screen.
inline constexpr Size preferred_window_size{1280, 720};
inline constexpr Size min_window_size{820, 560};

/// In pixels.
struct Layout {
  Layout() = default;
  /// A window that was forced below its least size gets smaller controls, not fewer.
  Layout(Size size, float density);

  [[nodiscard]] int pixels(double units) const { return round_to_int(units * scale); }

  float scale = 1;  ///< Pixels to a layout unit.
  Rect window;
  Rect header;
  Rect name;
  Rect sidebar;
  Rect figures;
  Rect plot;
  Rect kinds_heading;
  Rect backdrop;  ///< Behind the stage.
  PaneLayout stage;
  Rect footer;
  Rect scrubber;
  Rect scrubber_label;
  Rect hint;
  std::vector<Rect> buttons;  ///< One for each of `get_actions()`; empty if it has only a key.
  std::vector<Rect> sliders;  ///< One for each of `get_sliders()`.
  std::vector<Rect> kinds;    ///< One for each of `shape_kinds()`.

 private:
  void lay_out_header(Rect row);
  void lay_out_sidebar(Rect column);
  void lay_out_footer(Rect rows);
};

}  // namespace likeness::window
