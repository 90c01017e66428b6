// End-to-end tests of startup, dropped files, shutdown and the files that are saved.
#include <csignal>

#include "app/window/draw/theme.hpp"
#include "support/catch.hpp"
#include "window_fixture.hpp"

namespace likeness::test {
namespace {

TEST_CASE("without a display, --watch fails before it accesses a file") {
  const TemporaryDirectory directory;
  const ProcessResult result = run_process({LIKENESS_PROGRAM, "missing.png", "--watch"},
                                           {.directory = directory.path(),
                                            .environment = {{"DISPLAY", std::nullopt},
                                                            {"WAYLAND_DISPLAY", std::nullopt},
                                                            {"SDL_VIDEODRIVER", std::nullopt}}});
  CHECK(result.status == 1);
  CHECK_THAT(result.err, ContainsSubstring("needs a display"));
  CHECK(std::filesystem::is_empty(directory.path()));
}

TEST_CASE("a run with a limit closes the window, and its result is the same without --watch") {
  const InputDirectory directory;
  const VirtualDesktop desktop({1280, 720});
  const auto run_program = [&](std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(),
                     {LIKENESS_PROGRAM, "photo.ppm", "-n", "10", "--generations", "12"});
    return run_process(arguments, desktop.make_process_options(directory.path()));
  };
  const ProcessResult watched = run_program({"--watch", "-o", "watched.json", "--report", "-"});
  CHECK(watched.status == 0);
  CHECK_THAT(watched.out, ContainsSubstring("\"generations\": 12"));
  REQUIRE(run_program({"-o", "unwatched.json"}).status == 0);
  CHECK(directory.read_genome("watched.json") == directory.read_genome("unwatched.json"));
}

TEST_CASE("a signal closes a paused window and saves") {
  WindowFixture fixture;
  fixture.pause_run();
  const Genome best = fixture.export_now();
  fixture.process.send_signal(SIGTERM);
  fixture.process.wait();
  CHECK(fixture.read_genome("best.json") == best);
}

TEST_CASE("the best genome is saved when the display connection is lost") {
  WindowFixture fixture;
  const bool is_paused = GENERATE(false, true);
  if (is_paused) fixture.pause_run();
  fixture.desktop.kill_client();
  const ProcessResult result = fixture.process.wait();
  CHECK(result.status == 1);
  CHECK_THAT(result.err, ContainsSubstring("display was lost"));
  CHECK_THAT(result.err, ContainsSubstring("saved best.json"));
  CHECK(fixture.read_genome("best.json").shapes.size() == initial_shape_count);
}

TEST_CASE("a restart saves the best genome, and uses a new output name") {
  WindowFixture fixture;
  fixture.pause_run();
  const Genome first = fixture.export_now();
  fixture.click_button("Restart");
  fixture.wait_until("the run resumes", [&] { return !fixture.get_status().paused; });
  fixture.wait_for_shapes(initial_shape_count);
  CHECK(fixture.close().status == 0);
  CHECK(fixture.read_genome("best.json") == first);
  CHECK(fixture.read_genome("photo.json").shapes.size() == initial_shape_count);
}

TEST_CASE("an empty window accepts a dropped config, then a dropped image") {
  const InputDirectory directory;
  WindowProcess program(directory.path(), {"--device", "cpu", "-j", "1"});
  CHECK_THAT(program.desktop.get_title(), StartsWith("Drop a picture"));
  for (const char* key : {"e", "n", "space", "plus", "9", "x", "z", "5", "1"}) {
    program.desktop.press_key(key);
  }
  program.desktop.drop_files({directory.write("few.toml", "shapes = 40\nshape = \"circle\"\n")});
  program.desktop.press_key("bracketleft");
  program.desktop.drop_files({directory / "photo.ppm"});
  program.wait_until("shapes > 0", [&] { return program.get_status().shapes > 0; });
  program.set_slider_value("Speed", "full");
  program.wait_for_shapes(40);
  CHECK(program.close().status == 0);
  CHECK(directory.read_genome("output/photo.json").shapes.front().kind == ShapeKind::circle);
}

TEST_CASE("a drop saves the best genome, and uses new output names") {
  WindowFixture fixture({"-o", "photo.json"});
  fixture.pause_run();
  const Genome first = fixture.export_now();

  fixture.desktop.drop_files({fixture.write("few.toml", "shapes = 7\ninstalments = 1\n")});
  fixture.wait_for_shapes(7);
  fixture.desktop.drop_files(
      {fixture.write("a é 100%.ppm", encode_ppm(make_scene_image({40, 60}, 2)))});
  fixture.wait_until("the dropped image is loaded", [&] {
    const WindowStatus status = fixture.get_status();
    return status.input_name == "a é 100%.ppm" && status.shapes == 7;
  });
  CHECK(fixture.close().status == 0);

  CHECK(fixture.read_genome("best.json") == first);
  CHECK(fixture.read_genome("photo.json") == first);
  CHECK(fixture.read_genome("photo-2.json").shapes.size() == 7);
  CHECK(fixture.read_genome("a é 100%.json").picture == Size{40, 60});
}

TEST_CASE("an invalid dropped file shows an error, and the run continues") {
  const auto [name, text] =
      GENERATE(std::pair("notes.txt", "not an image"), std::pair("typo.toml", "shapse = 5\n"));
  WindowFixture fixture;
  const int generation = fixture.pause_run().generation;
  const Rect stage = fixture.get_layout().stage.area;
  const Rect border_pixel{stage.x + stage.width / 2, stage.y + stage.height - 1, 1, 1};
  fixture.desktop.drop_files({fixture.write(name, text)});
  fixture.wait_until("an error is shown", [&] {
    return fixture.desktop.capture_region(border_pixel).pixels.front() == window::theme::danger;
  });
  fixture.desktop.press_key("n");
  fixture.wait_until("the generation advances",
                     [&] { return fixture.get_status().generation == generation + 1; });
  CHECK(fixture.close().status == 0);
}

TEST_CASE("a dropped config's limit saves its run, and leaves the window open") {
  WindowFixture fixture;
  fixture.desktop.drop_files({fixture.write("short.toml", "shapes = 5\ngenerations = 3\n")});
  fixture.wait_until("the run is finished", [&] { return fixture.get_status().finished; });
  CHECK(fixture.read_genome("photo.json").shapes.size() == 5);
  CHECK(fixture.close().status == 0);
}

}  // namespace
}  // namespace likeness::test
