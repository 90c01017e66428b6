// Neither an edit nor closing the window destroys the only copy of a result.
#include <array>
#include <filesystem>
#include <functional>

#include "app/window/run/run_controller.hpp"
#include "formats/settings/setting.hpp"
#include "support/catch.hpp"
#include "window_fixture.hpp"

namespace likeness::window {
namespace {

Genome step_and_get_best(RunController& controller) {
  controller.step();
  return *controller.make_snapshot().best;
}

TEST_CASE("backup: each edit that discards the best genome saves it and reports the path") {
  const std::array<std::function<void(RunController&)>, 5> changes{
      [](RunController& controller) { controller.change_setting("shapes", "2"); },
      [](RunController& controller) { controller.change_setting("shape", "circle"); },
      [](RunController& controller) { controller.change_setting("alpha", "16"); },
      [](RunController& controller) {
        controller.delete_shape(controller.make_snapshot().best->shapes.at(3));
      },
      [](RunController& controller) {
        controller.set_focus(box_focus(test::input_size, {3, 13, 30, 14}));
      }};
  const int index = GENERATE(range(0, 5));
  CAPTURE(index);
  const test::InputDirectory directory;
  RunController controller(directory.make_options());
  const Genome expected = step_and_get_best(controller);
  changes.at(index)(controller);
  const auto notifications = controller.take_notifications();
  REQUIRE(notifications.size() == 1);
  CHECK_THAT(notifications.front().text, EndsWith("best-backup.json"));
  controller.close();
  CHECK(directory.read_genome("best-backup.json") == expected);
}

TEST_CASE("backup: an edit that discards nothing, or is rejected, leaves no file") {
  const test::InputDirectory directory;
  RunController controller(directory.make_options());
  controller.step();
  controller.change_setting("population", "2");
  controller.change_setting("shapes", "20");
  CHECK_THROWS(controller.change_setting("min-size", "5000"));
  CHECK(controller.take_notifications().empty());
  CHECK_FALSE(directory.has_file("best-backup.json"));
}

TEST_CASE("backup: repeats of one control share a file, and another control gets its own") {
  const test::InputDirectory directory;
  RunController controller(directory.make_options());
  const Genome first = step_and_get_best(controller);
  for (const char* count : {"7", "5", "3"}) controller.change_setting("shapes", count);
  const Genome second = step_and_get_best(controller);
  controller.change_setting("shape", "circle");
  CHECK(directory.read_genome("best-backup.json") == first);
  CHECK(directory.read_genome("best-backup-2.json") == second);
  CHECK_FALSE(directory.has_file("best-backup-3.json"));
}

TEST_CASE("backup: closing replaces an existing output, and a failure does not") {
  const bool has_failed = GENERATE(false, true);
  const test::InputDirectory directory;
  Options options = directory.make_options();
  RunController earlier_controller(options);
  const Genome earlier = step_and_get_best(earlier_controller);
  earlier_controller.close();

  apply_setting(options, "shapes", "3");
  RunController controller(options);
  const Genome later = step_and_get_best(controller);
  has_failed ? controller.abort() : controller.cancel();
  controller.close();
  CHECK(directory.read_genome("best.json") == (has_failed ? earlier : later));
  if (has_failed) CHECK(directory.read_genome("best.partial.json") == later);
}

TEST_CASE("backup: pausing, lowering the slider and closing keeps the earlier genome") {
  test::WindowFixture window;
  window.pause_run();
  const Genome expected = window.export_now();
  window.set_slider_value("Shapes", "3");
  window.wait_for_shapes(3);
  const test::ProcessResult result = window.close();
  CHECK(result.status == 0);
  CHECK_THAT(result.err, ContainsSubstring("best-backup.json"));
  CHECK(window.read_genome("best-backup.json") == expected);
  CHECK(window.read_genome("best.json").shapes.size() == 3);
}

}  // namespace
}  // namespace likeness::window
