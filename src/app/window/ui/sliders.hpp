// sliders.hpp: the settings that have a slider, and their tick values.
#pragma once
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace likeness::window {

struct Slider {
  std::string_view label;
  std::string_view setting;  ///< Its name in the settings table; empty for the speed.
  std::string_view help;
  std::vector<std::string> tick_values;  ///< In command-line syntax, ascending.

  /// The index of `value` in `tick_values`, or a half-integer if it lies between two ticks.
  [[nodiscard]] double get_position(const std::string& value) const;
  /// The adjacent tick in `direction` (1 or -1), or `value` if there is none.
  [[nodiscard]] std::string get_adjacent_value(const std::string& value, int direction) const;
};

[[nodiscard]] std::span<const Slider> get_sliders();
/// `label` must name a slider.
[[nodiscard]] const Slider& find_slider(std::string_view label);

}  // namespace likeness::window
