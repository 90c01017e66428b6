#include "app/window/ui/pointer.hpp"

#include <utility>

namespace likeness::window {

const Control* Pointer::topmost() const {
  const auto found = std::find_if(controls_.rbegin(), controls_.rend(),
                                  [this](const Control& c) { return contains(c.area, position_); });
  return found == controls_.rend() ? nullptr : &*found;
}

void Pointer::move(Point to) {
  const Point from = std::exchange(position_, to);
  if (held_ && held_->drag) held_->drag(from, to);
}

void Pointer::press(bool is_left_button) {
  const Control* control = topmost();
  if (!control || held_) return;
  held_ = is_left_button ? *control
                         : Control{.area = control->area,
                                   .drag = control->other_drag,
                                   .cursor = control->other_drag ? Cursor::move : Cursor::arrow};
  move(position_);
}

void Pointer::release() {
  const std::optional<Control> control = std::exchange(held_, std::nullopt);
  if (control && control->release) control->release(position_);
}

void Pointer::turn_wheel(float notches) const {
  const Control* control = topmost();
  if (control && control->wheel) control->wheel(position_, notches);
}

void Pointer::leave() {
  if (!held_) position_ = {-1, -1};
}

bool Pointer::is_on(Rect area) const {
  return held_ ? held_->area == area : contains(area, position_);
}

std::string Pointer::hint() const { return current() ? current()->hint : ""; }

Cursor Pointer::cursor() const { return current() ? current()->cursor : Cursor::arrow; }

}  // namespace likeness::window
