// Unit tests of the layout, actions, sliders, pointer and focus brush.
#include <set>

#include "app/window/ui/actions.hpp"
#include "app/window/ui/focus_brush.hpp"
#include "app/window/ui/layout.hpp"
#include "app/window/ui/pointer.hpp"
#include "app/window/ui/sliders.hpp"
#include "app/window/ui/text_format.hpp"
#include "support/catch.hpp"

namespace likeness::window {
namespace {

TEST_CASE("controls are inside the window and disjoint, at any size and density") {
  const Size size =
      GENERATE(values<Size>({min_window_size, preferred_window_size, {500, 300}, {3840, 2160}}));
  const Layout layout(size, GENERATE(1.0F, 1.5F, 2.0F));
  std::vector<Rect> boxes{layout.stage.area, layout.plot, layout.figures, layout.scrubber};
  for (const auto* list : {&layout.sliders, &layout.kinds}) {
    boxes.insert(boxes.end(), list->begin(), list->end());
  }
  for (std::size_t i = 0; i < get_actions().size(); ++i) {
    if (get_actions()[i].button.group != Group::none) boxes.push_back(layout.buttons[i]);
  }
  for (const Rect& box : boxes) {
    CHECK(intersect_rects(box, layout.window) == box);
    CHECK(std::ranges::count_if(
              boxes, [&](Rect other) { return !is_empty(intersect_rects(box, other)); }) == 1);
  }
}

TEST_CASE("no two actions share a key") {
  std::set<std::string_view> keys;
  for (const Action& action : get_actions()) CHECK(keys.insert(action.key).second);
}

TEST_CASE("a slider steps to adjacent ticks, also from a value between two ticks") {
  const Slider& shapes = find_slider("Shapes");
  CHECK(shapes.get_adjacent_value("200", 1) == "300");
  CHECK(shapes.get_adjacent_value("240", 1) == "300");
  CHECK(shapes.get_adjacent_value("240", -1) == "200");
  CHECK(shapes.get_adjacent_value("1", -1) == "1");
  CHECK(shapes.tick_values.back() == std::to_string(limits::shapes));
  CHECK(find_slider("Alpha").get_adjacent_value("16", -1) == "auto");
}

TEST_CASE("the topmost control receives a press, and captures the pointer until release") {
  Pointer pointer;
  std::string events;
  pointer.add({.area = {0, 0, 100, 100}, .drag = [&](Point, Point) { events += "lower "; }});
  pointer.add({.area = {0, 0, 10, 10},
               .drag = [&](Point, Point) { events += "drag "; },
               .release = [&](Point) { events += "release"; }});
  pointer.move({5, 5});
  pointer.press(true);
  pointer.move({50, 50});
  pointer.release();
  pointer.move({60, 60});
  CHECK(events == "drag drag release");
}

TEST_CASE("a long brush segment leaves no gaps, and is clipped to the canvas") {
  WeightMap focus;
  paint_focus(focus, {200, 50}, {-30, 25}, {230, 25}, 6);
  for (int x = 0; x < 200; ++x) {
    CHECK(focus.weights[25 * 200 + x] == 255);
    CHECK(focus.weights[5 * 200 + x] < 32);
  }
}

TEST_CASE("numbers have three significant digits, and durations use clock format") {
  CHECK(format_compact(7.5) == "7.50");
  CHECK(format_compact(12'340) == "12.3 k");
  CHECK(format_compact(999'700) == "1.00 M");
  CHECK(format_duration(67.9) == "1:07");
  CHECK(format_duration(3723) == "1:02:03");
}

}  // namespace
}  // namespace likeness::window
