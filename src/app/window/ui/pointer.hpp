// pointer.hpp: takes the mouse's events to the controls that the last frame drew.
#pragma once
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "app/window/draw/display.hpp"
#include "app/window/draw/geometry.hpp"

namespace likeness::window {

/// A part of the window that answers the mouse. Any of the functions may be unset.
struct Control {
  using Drag = std::function<void(Point from, Point to)>;

  Rect area;
  std::string hint = {};
  Drag drag = {};  ///< With the left button: called on the press, and on each move after it.
  std::function<void(Point)> release = {};
  Drag other_drag = {};  ///< With any other button.
  std::function<void(Point, float notches)> wheel = {};
  Cursor cursor = Cursor::arrow;
};

class Pointer {
 public:
  /// Later controls lie over earlier ones.
  void add(Control control) { controls_.push_back(std::move(control)); }
  void forget_controls() { controls_.clear(); }

  void move(Point to);
  void press(bool is_left_button);
  void release();
  void turn_wheel(float notches) const;
  void leave();

  [[nodiscard]] Point position() const { return position_; }
  /// Whether the control with that area is held, or is under the pointer while none is.
  [[nodiscard]] bool is_on(Rect area) const;
  [[nodiscard]] std::string hint() const;
  [[nodiscard]] Cursor cursor() const;

 private:
  [[nodiscard]] const Control* topmost() const;
  [[nodiscard]] const Control* current() const { return held_ ? &*held_ : topmost(); }

  std::vector<Control> controls_;
  std::optional<Control> held_;
  Point position_{-1, -1};
};

}  // namespace likeness::window
