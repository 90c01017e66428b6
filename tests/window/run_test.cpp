// Unit tests of run control, the worker thread and the run history.
#include "app/window/run/config_io.hpp"
#include "app/window/run/worker_thread.hpp"
#include "app/window/ui/focus_brush.hpp"
#include "formats/settings/setting.hpp"
#include "likeness/error.hpp"
#include "likeness/render.hpp"
#include "support/catch.hpp"
#include "window_fixture.hpp"

namespace likeness::window {
namespace {

namespace fs = std::filesystem;

TEST_CASE("a long run's history is bounded, and keeps its first and last samples and its rates") {
  RunHistory run_history;
  Progress progress;
  while (progress.generation < 200'000) {
    progress.rmse = 1000.0 / ++progress.generation;
    progress.candidates += 50;
    run_history.record_best(progress, {}, 0.125);
  }
  const RunStatistics& statistics = run_history.get_statistics();
  CHECK(statistics.best.size() < 1100);
  CHECK(statistics.best.front().rmse == 1000);
  CHECK(statistics.best.back().seconds == 25'000);
  CHECK(statistics.generation_rate == 8);
  CHECK(statistics.candidate_rate == 400);
  const Gallery ancestors = run_history.select_ancestors(11);
  REQUIRE(ancestors.size() == 11);
  CHECK(ancestors.front().number > 150'000);
  CHECK(ancestors.back().number == 1);
}

TEST_CASE("the automatic speed throttles only the growth phase") {
  Settings settings = enable_gradual_growth({}).settings;
  CHECK(settings.instalments >= 40);
  CHECK(get_step_interval(automatic_speed, settings, true) * settings.instalments == Approx(4));
  CHECK(get_step_interval(automatic_speed, settings, false) == 0);
  CHECK(get_step_interval(speeds.back(), settings, true) == 0);
  CHECK(get_step_interval(speeds.front(), settings, false) == 1);
  settings.seconds = 2;
  CHECK(get_step_interval(automatic_speed, settings, true) * settings.instalments == Approx(0.5));
}

TEST_CASE("a dropped image grows gradually, at the selected speed") {
  const test::InputDirectory directory;
  Options options;
  options.outputs = {directory / "best.json"};
  options.watch = options.quiet = true;
  apply_setting(options, "device", "cpu");
  apply_setting(options, "shapes", "40");
  RunController controller(options);
  CHECK_FALSE(controller.get_next_step_time());
  controller.set_speed(speeds.front());
  controller.open_files(std::array{directory / "photo.ppm"});
  const Clock::time_point start = Clock::now();
  controller.step();
  CHECK(controller.make_snapshot().progress.shapes < 10);
  CHECK(controller.get_next_step_time() >= start + std::chrono::seconds(1));
}

TEST_CASE("a dropped config replaces the settings, and a dropped image keeps them") {
  const test::InputDirectory directory;
  const Options current = directory.make_options();
  const fs::path config = directory.write("LINES.TOML", "shape = \"line\"\n");
  const fs::path image = "other.png";

  const Options reconfigured = apply_dropped_files(current, std::array{config});
  CHECK(reconfigured.inputs == current.inputs);
  CHECK(format_setting(reconfigured, "shape") == "line");
  CHECK(reconfigured.settings.shape_count() == Settings().shape_count());
  CHECK(apply_dropped_files(current, std::array{image}).settings == current.settings);
  const Options combined = apply_dropped_files(current, std::array{image, config});
  CHECK(combined.inputs == std::vector{image});
  CHECK(combined.settings == reconfigured.settings);
  CHECK_THROWS_AS(apply_dropped_files(current, std::array{image, image}), UsageError);
}

TEST_CASE("a setting that the output format forbids is rejected, and the output is written") {
  const test::InputDirectory directory;
  RunController controller(directory.make_options("best.forza.json"));
  controller.step();
  CHECK_THROWS_AS(controller.change_setting("shape", "curve"), UsageError);
  CHECK(format_setting(controller.make_snapshot().options, "shape") == "rotated-ellipse");
  controller.close();
  CHECK(directory.has_file("best.forza.json"));
}

TEST_CASE("an unlimited run stays unlimited after a setting changes") {
  const test::InputDirectory directory;
  Options options = directory.make_options();
  apply_setting(options, "effort", "draft");
  RunController controller(options);
  controller.change_setting("shapes", "5");
  for (int i = 0; i < 30; ++i) controller.step();
  CHECK(controller.make_snapshot().progress.generation == 30);
  CHECK_FALSE(controller.make_snapshot().finished);
}

TEST_CASE("focus painted mid-run lowers the error in its region") {
  const test::InputDirectory directory;
  const int paint_generation = GENERATE(1, 30, 120);
  const Rect stroke{3, 13, 30, 14};
  const Image target = test::make_scene_image(test::input_size);
  const auto compute_stroke_rmse = [&](const WeightMap& focus) {
    RunController controller(directory.make_options());
    for (int i = 0; i < paint_generation; ++i) controller.step();
    controller.set_focus(focus);
    for (int i = 0; i < 45; ++i) controller.step();
    return test::compute_rmse(render(*controller.make_snapshot().best, target.size), target,
                              stroke);
  };
  WeightMap painted_focus;
  paint_focus(painted_focus, target.size, {3, 20}, {33, 20}, 10);
  CHECK(compute_stroke_rmse(painted_focus) < 0.8 * compute_stroke_rmse({}));
}

TEST_CASE("the gallery lists the best genome, individuals by rank, then ancestors, newest first") {
  const test::InputDirectory directory;
  RunController controller(directory.make_options());
  controller.change_setting("population", "4");
  controller.change_setting("elite", "3");
  controller.set_population_visible(true);
  for (int i = 0; i < 12; ++i) controller.step();
  const Snapshot snapshot = controller.make_snapshot();
  const Gallery& gallery = *snapshot.gallery;
  CHECK(gallery.front().genome == snapshot.best);
  CHECK(gallery.front().rmse == snapshot.progress.rmse);
  CHECK(std::ranges::count(gallery, ThumbnailKind::individual, &Thumbnail::kind) >= 2);
  CHECK(gallery.back().kind == ThumbnailKind::ancestor);
  CHECK(std::ranges::is_sorted(gallery, {}, [](const Thumbnail& thumbnail) {
    return std::pair(thumbnail.kind, thumbnail.kind == ThumbnailKind::individual
                                         ? thumbnail.number
                                         : -thumbnail.number);
  }));
}

TEST_CASE("a deletion finds a shape that has moved, and a double click deletes only one") {
  const test::InputDirectory directory;
  RunController controller(directory.make_options());
  controller.step();
  Genome expected = *controller.make_snapshot().best;
  Shape clicked_shape = expected.shapes.at(3);
  clicked_shape.geometry[0] += 0.4F;
  expected.shapes.erase(expected.shapes.begin() + 3);
  controller.delete_shape(clicked_shape);
  controller.delete_shape(clicked_shape);
  CHECK(*controller.make_snapshot().best == expected);
}

TEST_CASE("the worker steps while snapshots are unread, and close drains its command queue") {
  const test::InputDirectory directory;
  RunController controller(directory.make_options());
  std::atomic<int> generation = 0;
  WorkerThread worker(controller, [] {});
  CHECK(test::wait_until([&] {
    worker.send_command(
        [&](RunController& target) { generation = target.make_snapshot().progress.generation; });
    return generation > 20;
  }));
  worker.send_command([](RunController& target) { target.change_setting("shapes", "no number"); });
  worker.send_command(&RunController::export_now);
  worker.close();
  const WorkerUpdate update = worker.take_update();
  REQUIRE(update.notifications.size() == 2);
  CHECK(update.notifications.front().is_error);
  CHECK(directory.has_file("best-snapshot.svg"));
}

}  // namespace
}  // namespace likeness::window
