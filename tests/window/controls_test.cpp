// End-to-end tests of the controls. Input arrives at an arbitrary generation, so they check only
// invariants; run_test.cpp checks quality at fixed generations.
#include <thread>

#include "app/settings/files.hpp"
#include "app/window/view/shape_geometry.hpp"
#include "support/catch.hpp"
#include "window_fixture.hpp"

namespace likeness::test {
namespace {

using namespace window;

void wait_for_generations(WindowFixture& fixture, int count) {
  const int target_generation = fixture.get_status().generation + count;
  fixture.wait_until("the target generation is reached",
                     [&] { return fixture.get_status().generation >= target_generation; });
}

TEST_CASE("a paused run advances only by single steps until it is resumed") {
  WindowFixture fixture;
  const int paused_generation = fixture.pause_run().generation;
  fixture.desktop.press_key("n");
  fixture.click_button("Step");
  fixture.export_now();  // Commands execute in order, so both steps are complete.
  fixture.wait_until("two steps are complete",
                     [&] { return fixture.get_status().generation >= paused_generation + 2; });
  CHECK(fixture.get_status().generation == paused_generation + 2);

  fixture.click_button("Pause");
  wait_for_generations(fixture, 20);
  CHECK_FALSE(fixture.get_status().paused);
}

TEST_CASE("a paused window uses no CPU time") {
  WindowFixture fixture;
  fixture.pause_run();
  fixture.wait_until("CPU time is constant", [&] {
    const auto before = fixture.get_cpu_time();
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
    return fixture.get_cpu_time() == before;
  });
  CHECK(fixture.close().status == 0);
}

TEST_CASE("count, kinds, alpha and population change mid-run, and are saved as a config") {
  WindowFixture fixture;
  fixture.set_slider_value("Shapes", "30");
  fixture.wait_for_shapes(30);
  fixture.desktop.press_key("Down");
  fixture.desktop.press_key("Down");
  fixture.wait_for_shapes(15);
  fixture.set_slider_value("Alpha", "128");
  fixture.desktop.press_key("p");
  fixture.desktop.press_key("p");
  for (const ShapeKind kind : {ShapeKind::circle, ShapeKind::triangle}) {
    fixture.desktop.click(
        denormalize_point(fixture.get_layout().kinds.at(static_cast<int>(kind)), 0.5, 0.5));
  }
  fixture.click_button("Save config");
  fixture.wait_until("the config is saved",
                     [&] { return fixture.has_file("photo-settings.toml"); });
  wait_for_generations(fixture, 5);
  fixture.wait_for_shapes(15);
  CHECK_THAT(fixture.close().err, ContainsSubstring("photo-settings.toml"));

  REQUIRE(run_process({LIKENESS_PROGRAM, "--config", "photo-settings.toml", "--effort", "draft",
                       "-o", "replay.json"},
                      {.directory = fixture.path()})
              .status == 0);
  CHECK(apply_config({}, fixture / "photo-settings.toml").settings.population == 2);
  for (const char* name : {"best.json", "replay.json"}) {
    const Genome genome = fixture.read_genome(name);
    CHECK(genome.shapes.size() == 15);
    for (const Shape& shape : genome.shapes) {
      CHECK(shape.kind == ShapeKind::circle);
      CHECK(shape.color.a == 128);
    }
  }
}

TEST_CASE("a clicked shape is deleted, is not replaced while paused, and is restored by undo") {
  WindowFixture fixture;
  fixture.pause_run();
  const Genome before = fixture.export_now();
  const Rect bounds = fixture.get_placement(1).bounds;
  fixture.wait_for_render(before, fixture.get_placement(1));

  const auto find_shape_under = [&](Point pixel) {
    const Point fraction = normalize_point(bounds, pixel);
    return find_shape_at(before.shapes,
                         denormalize_point(to_rect(input_size), fraction.x, fraction.y));
  };
  Point position = make_point(bounds.x + 0.5, bounds.y + 100.5);  // The middle of a screen pixel.
  while (!find_shape_under(position)) REQUIRE(contains(bounds, {++position.x, position.y}));
  Genome after = before;
  std::erase(after.shapes, *find_shape_under(position));

  fixture.click_button("Delete");
  fixture.desktop.click(position);
  fixture.click_button("Move");
  fixture.wait_for_render(after, fixture.get_placement(1));
  CHECK(fixture.export_now() == after);

  fixture.desktop.press_key("z");
  fixture.wait_for_render(before, fixture.get_placement(1));

  fixture.desktop.press_key("d");
  fixture.desktop.click(position);
  fixture.wait_for_shapes(initial_shape_count - 1);
  fixture.desktop.press_key("space");
  fixture.wait_for_shapes(initial_shape_count);
}

TEST_CASE("painted focus is applied to the run, and a saved config includes the mask") {
  WindowFixture fixture;
  fixture.pause_run();
  fixture.wait_for_render(fixture.export_now(), fixture.get_placement(1));

  fixture.click_button("Focus");
  const Rect bounds = fixture.get_placement(0).bounds;
  fixture.desktop.drag(denormalize_point(bounds, 10.0 / 96, 20.0 / 64),
                       denormalize_point(bounds, 26.0 / 96, 20.0 / 64));
  fixture.desktop.press_key("space");
  wait_for_generations(fixture, 5);

  fixture.desktop.press_key("s");
  fixture.wait_until("the config is saved",
                     [&] { return fixture.has_file("photo-settings.toml"); });
  const Options saved = apply_config({}, fixture / "photo-settings.toml");
  const Image mask = fixture.read_image(std::get<std::filesystem::path>(saved.focus.regions.at(0)));
  for (const int x : {10, 18, 26}) CHECK(mask.at(x, 20).r == 255);
  CHECK(mask.at(70, 50).r < 32);
}

}  // namespace
}  // namespace likeness::test
