#include <fcntl.h>
#include <pty.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <sstream>
#include <utility>

#include "cli/workspace.hpp"
#include "likeness/device.hpp"
#include "likeness/fitness.hpp"
#include "likeness/render.hpp"
#include "support/catch.hpp"
#include "support/devices.hpp"

namespace likeness::test {

TEST_ON_EACH_DEVICE("a run's report describes the image that it saved") {
  const Workspace workspace;
  const std::string report =
      workspace
          .expect_success(
              "photo.ppm -n 12 --generations 6 --seed 7 -o a/b.png -o a/b.json --report -",
              {"--device", name_of(device)})
          .out;
  const std::uint64_t error = squared_error(workspace.load_image("a/b.png").view(),
                                            workspace.load_image("photo.ppm").view(), cpu);
  CHECK(get_json_number(report, "/rmse") == Approx(rmse(error, photo_size)).epsilon(0.01));
  CHECK(get_json_number(report, "/fitness") == Approx(error).epsilon(0.02));
  CHECK(get_json_number(report, "/shapes") == 12);
  CHECK(get_json_number(report, "/generations") == 6);
  CHECK(get_json_number(report, "/seed") == 7);
  CHECK(get_json_number(report, "/width") == photo_size.width);
  CHECK(get_json_number(report, "/seconds") > 0);
  CHECK(get_json_number(report, "/candidates") > get_json_number(report, "/children"));
  CHECK(get_json_number(report, "/operators/grow/won") > 0);
  CHECK(get_json_number(report, "/operators/grow/applied") >=
        get_json_number(report, "/operators/grow/won"));
  CHECK(get_json_string(report, "/device") == name_of(device));
  CHECK(workspace.load_image("a/b.png") == render(workspace.load_genome("a/b.json"), photo_size));
}

TEST_ON_EACH_DEVICE("the log has a row per generation, and ends at the reported error") {
  const Workspace workspace;
  const std::string report =
      workspace
          .expect_success(
              "photo.ppm -n 8 --generations 12 --population 5 --selection tournament "
              "--mutate-rate 1 -o a.svg --log a.csv --report -",
              {"--device", name_of(device)})
          .out;
  CHECK(get_json_number(report, "/population") == 5);
  std::string csv = workspace.read_text("a.csv");
  REQUIRE(csv.starts_with("generation,seconds,best_rmse,mean_rmse,worst_rmse,shape_count,"));
  std::ranges::replace(csv, ',', ' ');
  std::istringstream rows(csv.substr(csv.find('\n')));
  int row_count = 0;
  double previous_best = 255;
  for (std::array<double, 8> row{}; rows >> row[0];) {
    for (std::size_t i = 1; i < row.size(); ++i) rows >> row[i];
    const auto [generation, seconds, best, mean, worst, shape_count, best_offspring,
                offspring_count] = row;
    CHECK(generation == ++row_count);
    CHECK(offspring_count == 5 * generation - (generation == 12 ? 4 : 0));  // Polish has one.
    CHECK(std::ranges::is_sorted(std::array{best, best_offspring, mean, worst}));
    CHECK(best <= previous_best);
    previous_best = best;
  }
  CHECK(row_count == 12);
  CHECK(previous_best == Approx(get_json_number(report, "/rmse")).margin(0.001));
}

TEST_CASE("default outputs overwrite nothing, and their paths are logged") {
  const Workspace workspace;
  workspace.write("output/photo.svg", "mine");
  const ProcessResult result = workspace.expect_success("photo.ppm -n 5 --effort draft");
  CHECK(workspace.list_files("output") ==
        StringSet{"photo.svg", "photo-2.png", "photo-2.svg", "photo-2.json"});
  CHECK(workspace.read_text("output/photo.svg") == "mine");
  CHECK_THAT(result.err, ContainsSubstring("output/photo-2.png"));
  CHECK_THAT(result.err, ContainsSubstring("auto picked cpu"));
  CHECK(result.out.empty());
}

TEST_CASE("one seed gives the same bytes for any number of threads") {
  const Workspace workspace;
  workspace.expect_success("photo.ppm -n 20 --effort draft -j 1 -o 1.png -o 1.svg -o 1.json");
  workspace.expect_success("photo.ppm -n 20 --effort draft -j 3 -o 3.png -o 3.svg -o 3.json");
  for (const std::string extension : {".png", ".svg", ".json"}) {
    CHECK(workspace.read_text("1" + extension) == workspace.read_text("3" + extension));
  }
}

TEST_CASE("a config can describe a whole run, with paths relative to it") {
  const Workspace workspace;
  workspace.write("jobs/run.toml", "input = '../photo.ppm'\noutput = 'result.json'\nshapes = 4\n");
  workspace.expect_success("--config jobs/run.toml -n 6 --effort draft");
  CHECK(workspace.load_genome("jobs/result.json").shapes.size() == 6);
}

TEST_CASE("the working size is limited to the larger of the image and the output") {
  const Workspace workspace;
  workspace.expect_success("photo.ppm -n 3 --effort draft --size 24 -o small.json -o small.png");
  workspace.expect_success(
      "photo.ppm -n 3 --effort draft --size 900 --output-size 96 -o big.json -o big.png");
  CHECK(workspace.load_genome("small.json").canvas == Size{24, 16});
  CHECK(workspace.load_image("small.png").size == photo_size);
  CHECK(workspace.load_genome("big.json").canvas == Size{96, 64});
  CHECK(workspace.load_image("big.png").size == Size{96, 64});
}

TEST_CASE("the input and the output can be pipes") {
  const Workspace workspace;
  const ProcessResult result = workspace.expect_success(
      "- -n 5 --effort draft -o - --format svg", {}, {.input = workspace.read_text("photo.ppm")});
  CHECK(workspace.list_files() == StringSet{"photo.ppm"});
  workspace.expect_success("photo.ppm -n 5 --effort draft -o file.svg");
  CHECK(result.out == workspace.read_text("file.svg"));
}

TEST_CASE("special characters in a name are preserved in the outputs and the report") {
  const Workspace workspace;
  const std::string name = "a \"b\", 100%d {path} [é].forza";
  workspace.add_image(name + ".ppm");
  const ProcessResult result =
      workspace.expect_success("-n 3 --effort draft --report -", {name + ".ppm"});
  CHECK(workspace.list_files("output") == StringSet{name + ".png", name + ".svg", name + ".json"});
  CHECK(workspace.load_genome("output/" + name + ".json").shapes.size() == 3);
  CHECK(get_json_string(result.out, "/picture") == name + ".ppm");
}

TEST_CASE("each layer is a separate file, with less error than the previous one") {
  const Workspace workspace;
  workspace.expect_success(
      "photo.ppm --layers 4,12,30 --effort draft -o a.json -o b{layers}.forza.json");
  CHECK(workspace.list_files() == StringSet{"photo.ppm", "a-4.json", "a-12.json", "a-30.json",
                                            "b4.forza.json", "b12.forza.json", "b30.forza.json"});
  std::uint64_t last_error = UINT64_MAX;
  for (const std::size_t count : {4, 12, 30}) {
    const Genome genome = workspace.load_genome("a-" + std::to_string(count) + ".json");
    const std::uint64_t error =
        composited_error(render(genome, photo_size), workspace.load_image("photo.ppm"), cpu);
    CHECK(genome.shapes.size() == count);
    CHECK(error < std::exchange(last_error, error));
  }
}

TEST_CASE("layers share the run's limit") {
  const Workspace workspace;
  const std::string report =
      workspace.expect_success("photo.ppm --layers 5,10 --generations 30 -o a.svg --report -").out;
  CHECK(get_json_number(report, "/generations") == 30);
  CHECK(get_json_number(report, "/shapes") == 10);
}

TEST_CASE("a placeholder uses over 90% of --max-bytes") {
  const Workspace workspace;
  workspace.expect_success("photo.ppm --max-bytes 700 -o tiny.svg --alpha",
                           {GENERATE("auto", "128")});
  CHECK(workspace.read_text("tiny.svg").size() <= 700);
  CHECK(workspace.read_text("tiny.svg").size() > 630);
}

TEST_CASE("an animated evolution has distinct frames and ends on the result") {
  const Workspace workspace;
  // Not a draft, whose 15 generations give at most 16 distinct frames. This gives about 48.
  workspace.expect_success("photo.ppm -n 30 --animate evolution -o f/%03d.png -o last.png");
  StringSet distinct_frames;
  for (const std::string& frame : workspace.list_files("f"))
    distinct_frames.insert(workspace.read_text("f/" + frame));
  CHECK(distinct_frames.size() > 20);
  CHECK(workspace.load_image("f/" + *workspace.list_files("f").rbegin()) ==
        workspace.load_image("last.png"));
}

TEST_CASE("the focus map is saved at the working size") {
  const Workspace workspace;
  workspace.expect_success(
      "photo.ppm -n 3 --effort draft --focus 4,4,10,10 --save-focus map.pgm -o a.svg");
  const Image map = workspace.load_image("map.pgm");
  REQUIRE(map.size == photo_size);
  CHECK(map.at(8, 8).r > map.at(40, 28).r);
}

TEST_CASE("a terminal gets a progress bar with the error and the remaining time") {
  const Workspace workspace;
  int reader_descriptor = -1;
  int terminal_descriptor = -1;
  REQUIRE(openpty(&reader_descriptor, &terminal_descriptor, nullptr, nullptr, nullptr) == 0);
  REQUIRE(fcntl(reader_descriptor, F_SETFL, O_NONBLOCK) == 0);
  {
    const Process process({LIKENESS_PROGRAM, "photo.ppm", "--time", "999", "-j", "1"},
                          {.directory = workspace.path(),
                           .environment = {{"TERM", "xterm"}},
                           .err_descriptor = terminal_descriptor});
    std::string terminal_output;
    CHECK(wait_until([&] {
      std::array<char, 4096> block{};
      terminal_output.append(
          block.data(), std::max<ssize_t>(0, read(reader_descriptor, block.data(), block.size())));
      return terminal_output.contains(" left  RMSE ");
    }));
  }
  close(terminal_descriptor);
  close(reader_descriptor);
}

TEST_CASE("a pipe gets no progress bar, and --quiet prints nothing") {
  const Workspace workspace;
  CHECK(workspace.expect_success("photo.ppm --time 0.3 -j 1").err.find_first_of("\r\x1b") ==
        std::string::npos);
  CHECK(workspace.expect_success("photo.ppm -n 3 --effort draft --quiet").err.empty());
}

TEST_CASE("with no display, --watch fails before writing any file") {
  const Workspace workspace;
  const ProcessResult result = workspace.run(
      "photo.ppm --watch", {},
      {.environment = {{"DISPLAY", {}}, {"WAYLAND_DISPLAY", {}}, {"SDL_VIDEODRIVER", {}}}});
  CHECK(result.status == 1);
  CHECK_THAT(result.err, ContainsSubstring("display"));
  CHECK(workspace.list_files() == StringSet{"photo.ppm"});
}

}  // namespace likeness::test
