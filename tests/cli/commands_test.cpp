#include "cli/workspace.hpp"
#include "support/catch.hpp"
#include "support/devices.hpp"
#include "support/images.hpp"

namespace likeness::test {

TEST_CASE("rendering a genome gives the run's own outputs") {
  const Workspace workspace;
  workspace.expect_success(
      "photo.ppm -n 10 --shape mix --size 30 --effort draft -o a.png -o a.svg -o a.json");
  workspace.expect_success("render a.json -o b.png -o b.svg -o b.json");
  for (const std::string extension : {".png", ".svg", ".json"}) {
    CHECK(workspace.read_text("a" + extension) == workspace.read_text("b" + extension));
  }
  workspace.expect_success("render a.json -o big.png --output-size 300");
  CHECK(workspace.load_image("big.png").size == Size{300, 200});
}

TEST_CASE("render rejects --animate evolution, a conflicting output and a missing genome") {
  const Workspace workspace;
  workspace.expect_success("photo.ppm -n 3 --effort draft -o a.json");
  CHECK_THAT(workspace.expect_failure(2, "render a.json -o a.gif --animate evolution"),
             ContainsSubstring("evolution"));
  CHECK_THAT(workspace.expect_failure(2, "render a.json -o a.json"),
             ContainsSubstring("overwrite"));
  CHECK_THAT(workspace.expect_failure(1, "render missing.json -o a.png"),
             ContainsSubstring("missing.json"));
  CHECK(workspace.list_files() == StringSet{"photo.ppm", "a.json"});
}

TEST_ON_EACH_DEVICE("score gives the exact squared error") {
  const Workspace workspace;
  workspace.write("a.ppm", encode_ppm(Image({5, 4}, {10, 20, 30})));
  workspace.write("b.ppm", encode_ppm(Image({5, 4}, {13, 17, 33})));
  const Arguments device_arguments{"--device", name_of(device)};
  CHECK(workspace.expect_success("score a.ppm b.ppm", device_arguments).out ==
        "fitness 540\nrmse 3.0000\n");
  const std::string report =
      workspace.expect_success("score a.ppm b.ppm --report -", device_arguments).out;
  CHECK(get_json_number(report, "/fitness") == 540);
  CHECK(get_json_string(report, "/device") == name_of(device));
}

TEST_CASE("score names the sizes of images that differ") {
  const Workspace workspace;
  workspace.write("a.ppm", encode_ppm(Image({5, 4})));
  CHECK_THAT(workspace.expect_failure(2, "score a.ppm photo.ppm"),
             ContainsSubstring("5x4") && ContainsSubstring("48x32"));
}

TEST_CASE("devices, help and version go to standard output") {
  const Workspace workspace;
  CHECK_THAT(workspace.expect_success("devices").out, StartsWith("cpu"));
  CHECK_THAT(workspace.expect_success("--help").out, ContainsSubstring("--effort"));
  CHECK_THAT(workspace.expect_success("--version").out,
             Matches("likeness [0-9]+\\.[0-9]+\\.[0-9]+\n"));
}

}  // namespace likeness::test
