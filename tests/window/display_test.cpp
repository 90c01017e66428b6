// End-to-end tests of the pixels on the screen.
#include <ranges>

#include "app/window/draw/theme.hpp"
#include "app/window/view/mipmap.hpp"
#include "app/window/view/visualizations.hpp"
#include "likeness/fitness.hpp"
#include "likeness/render.hpp"
#include "support/catch.hpp"
#include "window_fixture.hpp"

namespace likeness::test {
namespace {

using namespace window;

Image render_target(const Placement& placement) {
  return Mipmap(make_scene_image(input_size))
      .resample(get_size(placement.bounds), placement.get_source_rect());
}

TEST_CASE("the window shows the target and the exact export, at any size and density") {
  const int density = GENERATE(1, 2);
  WindowFixture fixture({}, density);
  CHECK(fixture.desktop.get_window_size() ==
        Size{preferred_window_size.width * density, preferred_window_size.height * density});
  const WindowStatus status = fixture.pause_run();
  const Genome best = fixture.export_now();
  const Image exported = fixture.read_image("best-snapshot.png");
  CHECK(rmse(composited_error(exported, make_scene_image(input_size)), input_size) ==
        Approx(status.rmse).margin(0.006));

  for (const Size size : {Size{1400, 880}, Size{700, 850}}) {
    fixture.desktop.resize(size);
    fixture.wait_for_render(best, fixture.get_placement(1));
    CHECK(fixture.is_displayed(render_target(fixture.get_placement(0)),
                               fixture.get_placement(0).get_visible_rect()));
  }

  fixture.click_button("1:1");
  Viewport actual_size;
  actual_size.set_longer_side(input_size.width);
  fixture.wait_until("the export is displayed", [&] {
    return fixture.is_displayed(exported, fixture.get_placement(1, actual_size).bounds);
  });
}

TEST_CASE("a result that is exported blurred is shown blurred") {
  WindowFixture fixture({"--blur"});
  fixture.pause_run();
  const Genome best = fixture.export_now();
  const Image exported = fixture.read_image("best-snapshot.png");
  REQUIRE(exported != render(best, input_size));
  fixture.desktop.press_key("9");
  Viewport actual_size;
  actual_size.set_longer_side(input_size.width);
  fixture.wait_until("the export is displayed", [&] {
    return fixture.is_displayed(exported, fixture.get_placement(1, actual_size).bounds);
  });
}

TEST_CASE("zooming and panning re-render the shapes, and Fit resets the viewport") {
  WindowFixture fixture;
  fixture.pause_run();
  const Genome best = fixture.export_now();
  fixture.wait_for_render(best, fixture.get_placement(1));

  Viewport viewport;
  for (int i = 0; i < 6; ++i) {
    fixture.desktop.press_key("plus");
    const Placement placement = fixture.get_placement(0, viewport);
    viewport.zoom(placement, std::sqrt(2.0), denormalize_point(placement.pane, 0.5, 0.5));
  }
  REQUIRE(fixture.get_placement(1, viewport).bounds.width > 30 * input_size.width);
  fixture.wait_for_render(best, fixture.get_placement(1, viewport));

  Placement panned = fixture.get_placement(1, viewport);
  const Point from = denormalize_point(panned.pane, 0.25, 0.25);
  fixture.desktop.drag(from, {from.x + 120, from.y + 70});
  panned.bounds = translate_rect(panned.bounds, 120, 70);
  fixture.wait_for_render(best, panned);

  fixture.click_button("Fit");
  fixture.wait_for_render(best, fixture.get_placement(1));

  const Rect pane = fixture.get_placement(1).pane;
  const Point anchor = make_point(pane.x + 100, pane.y + pane.height / 2.0);
  fixture.desktop.click(anchor, 4);
  viewport.fit_to_pane();
  viewport.zoom(fixture.get_placement(1), 1.25, {anchor.x + 0.5F, anchor.y});
  fixture.wait_for_render(best, fixture.get_placement(1, viewport));
}

TEST_CASE("the error, outline and population views show the expected pixels") {
  WindowFixture fixture({"--population", "3"});
  fixture.wait_until("generation > 30", [&] { return fixture.get_status().generation > 30; });
  fixture.pause_run();
  const Genome best = fixture.export_now();
  const Placement right = fixture.get_placement(1);
  const Image result = render(best, get_size(right.bounds));

  fixture.click_button("Error");
  const Image heat_map = make_heat_map(render_target(right), result);
  fixture.wait_until("the heat map is displayed",
                     [&] { return fixture.is_displayed(heat_map, right.bounds); });

  fixture.desktop.press_key("4");
  const Image outlines = draw_outlines(best, get_size(right.bounds), right.get_source_rect(), 1);
  fixture.wait_until("the outlines are displayed",
                     [&] { return fixture.is_displayed(outlines, right.bounds); });

  fixture.click_button("Population");
  // The ancestor count depends on which generations improved the best genome.
  fixture.wait_until("the first of several thumbnails is the best", [&] {
    return std::ranges::any_of(std::views::iota(3, 25), [&](int count) {
      const Rect first = fixture.get_layout().stage.get_grid(count, input_size).front();
      return fixture.is_displayed(render(best, get_size(first)), first);
    });
  });
}

TEST_CASE("dragging the wipe moves the line between target and best") {
  WindowFixture fixture;
  fixture.pause_run();
  const Genome best = fixture.export_now();
  fixture.desktop.press_key("2");
  const Placement placement = fixture.get_placement(0, {}, View::wipe);
  const Rect bounds = placement.bounds;
  const auto is_strip_displayed = [&](const Image& image, double fraction) {
    const Rect strip{round_to_int(fraction * bounds.width), 0, 20, bounds.height};
    return fixture.is_displayed(Image(image.view().crop(strip)),
                                translate_rect(strip, bounds.x, bounds.y));
  };
  const Image target = render_target(placement);
  const Image result = render(best, get_size(bounds));
  fixture.wait_until("the wipe is in the middle", [&] {
    return is_strip_displayed(target, 0.4) && is_strip_displayed(result, 0.6);
  });
  fixture.desktop.drag(denormalize_point(bounds, 0.5, 0.3), denormalize_point(bounds, 0.8, 0.3));
  fixture.wait_until("the wipe has moved", [&] {
    return is_strip_displayed(target, 0.7) && is_strip_displayed(result, 0.9);
  });
}

TEST_CASE("the scrubber shows the first shapes, and closing saves them all") {
  WindowFixture fixture;
  fixture.pause_run();
  const Genome best = fixture.export_now();
  Genome truncated = best;
  truncated.shapes.resize(initial_shape_count / 2);
  fixture.desktop.click(denormalize_point(fixture.get_layout().scrubber, 0.5, 0.5));
  fixture.wait_for_render(truncated, fixture.get_placement(1));
  fixture.desktop.press_key("Left");
  truncated.shapes.pop_back();
  fixture.wait_for_render(truncated, fixture.get_placement(1));

  CHECK(fixture.close().status == 0);
  CHECK(fixture.read_genome("best.json") == best);
}

TEST_CASE("? opens the help overlay, and Escape closes the overlay, the tool, then the window") {
  WindowFixture fixture;
  const auto get_corner_pixel = [&] {
    return fixture.desktop.capture_region({1, 1, 1, 1}).pixels.front();
  };
  CHECK(get_corner_pixel() == theme::panel);
  fixture.desktop.press_key("question");
  fixture.wait_until("the overlay is visible", [&] { return get_corner_pixel() != theme::panel; });
  fixture.desktop.press_key("Escape");
  fixture.wait_until("the overlay is hidden", [&] { return get_corner_pixel() == theme::panel; });
  fixture.desktop.press_key("f");
  fixture.desktop.press_key("Escape");
  fixture.export_now();
  fixture.desktop.press_key("Escape");
  CHECK(fixture.process.wait().status == 0);
  CHECK(fixture.read_genome("best.json").shapes.size() == initial_shape_count);
}

}  // namespace
}  // namespace likeness::test
