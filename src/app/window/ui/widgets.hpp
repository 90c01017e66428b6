// widgets.hpp: labels, buttons and sliders. Each draws itself and tells the pointer where it is.
#pragma once
#include "app/window/draw/fonts.hpp"
#include "app/window/draw/theme.hpp"
#include "app/window/ui/pointer.hpp"
#include "app/window/ui/session.hpp"

namespace likeness::window {

enum class Align : std::uint8_t { left, centre, right };

struct TextStyle {
  Font font = Font::body;
  Color color = theme::text;
  Align align = Align::left;
};

struct ButtonLook {
  std::string_view label;
  bool is_on = false;
  bool is_enabled = true;
  Font font = Font::body;
};

/// What one frame is drawn with. The controls that it leaves behind outlive it, so their functions
/// may refer to the session but not to this.
struct Widgets {
  Session& session;
  Pointer& pointer;
  Fonts& fonts;
  Canvas canvas;

  [[nodiscard]] int pixels(double units) const { return session.layout.pixels(units); }

  /// One line, in the middle of the box's height.
  void label(Rect box, std::string_view text, TextStyle style = {}) const;
  void button(Rect box, ButtonLook style, std::string hint, std::function<void()> click) const;
  /// Draws a slider whose knob stands at `fraction` of its way.
  void slider(Rect box, double fraction, bool is_lit) const;
  /// Turns a pointer's position into the share of that slider's way.
  [[nodiscard]] std::function<double(Point)> make_slider_mapping(Rect box) const;
};

}  // namespace likeness::window
