#include "app/window/ui/sliders.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "app/window/run/speed.hpp"
#include "formats/settings/setting.hpp"

namespace likeness::window {
namespace {

using TickValues = std::vector<std::string>;

/// The setting's keywords, then those of `numbers` that are in its range.
TickValues make_tick_values(std::string_view setting, const std::vector<int>& numbers) {
  const SettingInfo& info = get_setting_info(setting);
  TickValues tick_values(info.choices.begin(), info.choices.end());
  for (const int number : numbers) {
    if (number >= info.min && number <= info.max) tick_values.push_back(std::to_string(number));
  }
  return tick_values;
}

std::vector<int> make_shape_counts() {
  std::vector<int> counts{1, 2, 3, 5, 7};
  for (int scale = 1; scale <= limits::shapes; scale *= 10) {
    for (const int count : {10, 15, 20, 30, 50, 75}) counts.push_back(count * scale);
  }
  return counts;
}

TickValues get_speed_names() {
  TickValues names;
  for (const Speed& speed : speeds) names.emplace_back(speed.name);
  return names;
}

}  // namespace

double Slider::get_position(const std::string& value) const {
  const auto match = std::ranges::find(tick_values, value);
  if (match != tick_values.end()) return static_cast<double>(match - tick_values.begin());
  const auto parse_number = [](const std::string& text) {
    return std::strtod(text.c_str(), nullptr);
  };
  const auto upper_bound =
      std::ranges::upper_bound(tick_values, parse_number(value), {}, parse_number);
  return static_cast<double>(upper_bound - tick_values.begin()) - 0.5;
}

std::string Slider::get_adjacent_value(const std::string& value, int direction) const {
  const double position = get_position(value);
  const auto index =
      std::lround(direction > 0 ? std::floor(position) + 1 : std::ceil(position) - 1);
  return index >= 0 && index < std::ssize(tick_values) ? tick_values[index] : value;
}

std::span<const Slider> get_sliders() {
  static const std::vector<Slider> sliders{
      {"Speed", "", "Generations a second. Auto lets the picture build up, then runs flat out.",
       get_speed_names()},
      {"Shapes", "shapes", "How many shapes to paint with. Fewer drops the least useful.",
       make_tick_values("shapes", make_shape_counts())},
      {"Alpha", "alpha", "How opaque the shapes are, up to 255. Auto fits each one.",
       make_tick_values("alpha", {16, 32, 64, 96, 128, 160, 192, 224, 255})},
      {"Population", "population", "Offspring per generation.",
       make_tick_values("population", {1, 2, 4, 6, 8, 12, 16, 24, 32, 64})},
  };
  return sliders;
}

const Slider& find_slider(std::string_view label) {
  return *std::ranges::find(get_sliders(), label, &Slider::label);
}

}  // namespace likeness::window
