#include "cli/workspace.hpp"
#include "support/catch.hpp"

namespace likeness::test {
namespace {

int count_occurrences(const std::string& text, const std::string& substring) {
  int count = 0;
  for (auto i = text.find(substring); i != std::string::npos; i = text.find(substring, i + 1))
    ++count;
  return count;
}

}  // namespace

TEST_CASE("a link named for primitive takes sqip's arguments and prints only the SVG") {
  const Workspace workspace;
  const std::string name = GENERATE("primitive", "primitive-linux-x64");
  std::filesystem::create_symlink(LIKENESS_PROGRAM, workspace / name);
  Arguments command =
      split_arguments("-i - -o - -n 8 -m 0 -s 300 -rep 0 -a 128 -bg 7f6a54ff -j 0 -v");
  command.insert(command.begin(), workspace / name);
  const ProcessResult result = run_process(
      command, {.directory = workspace.path(), .input = workspace.read_text("photo.ppm")});
  REQUIRE(result.status == 0);
  CHECK_THAT(result.out, StartsWith("<svg") && ContainsSubstring("width=\"300\"") &&
                             ContainsSubstring("fill=\"#7f6a54\""));
  CHECK(count_occurrences(result.out, "fill-opacity") == 8);
  CHECK(workspace.list_files() == StringSet{"photo.ppm", name});
}

TEST_CASE("each of primitive's -n takes the flags before it") {
  const Workspace workspace;
  workspace.expect_success(
      "primitive -i photo.ppm -o a.json -m 2 -n 2 -a=64 -n 3 --m=4 -rep 1 -n 0x2 -m 7");
  const std::vector<Shape> shapes = workspace.load_genome("a.json").shapes;
  REQUIRE(shapes.size() == 2 + 3 + 4);
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    CHECK(shapes[i].kind == (i < 5 ? ShapeKind::rectangle : ShapeKind::circle));
    CHECK(shapes[i].color.a == (i < 2 ? 128 : 64));
  }
}

TEST_CASE("primitive's only -n takes flags on either side, up to the first positional argument") {
  const Workspace workspace;
  workspace.expect_success("primitive -n 3 -i photo.ppm -o a.json -o a.PNG -m 7 -r 24 stray -m 1");
  const Genome genome = workspace.load_genome("a.json");
  CHECK(genome.shapes.at(2).kind == ShapeKind::rotated_ellipse);
  CHECK(genome.canvas == Size{24, 16});
  CHECK(workspace.load_image("a.PNG").size.width == 1024);
}

TEST_CASE("primitive's frames are numbered by step, and include the last") {
  const Workspace workspace;
  const ProcessResult result = workspace.expect_success(
      "primitive -i photo.ppm -s 48 -n 5 -nth 2 -o f/%02d.svg -o f/%d.gif");
  CHECK(workspace.list_files("f") == StringSet{"02.svg", "04.svg", "05.svg", "5.gif"});
  CHECK(count_occurrences(workspace.read_text("f/04.svg"), "fill-opacity") == 4);
  CHECK(count_occurrences(workspace.read_text("f/05.svg"), "fill-opacity") == 5);
  CHECK((result.out + result.err).empty());
}

TEST_CASE("primitive's frame numbers may be padded with spaces") {
  const Workspace workspace;
  workspace.expect_success("primitive -i photo.ppm -s 48 -n 2 -o f/%3d.svg");
  CHECK(workspace.list_files("f") == StringSet{"  1.svg", "  2.svg"});
}

TEST_CASE("primitive's output may replace its input") {
  const Workspace workspace;
  workspace.expect_success("primitive -i photo.ppm -s 48 -n 1 -o a.png");
  workspace.expect_success("primitive -i a.png -s 96 -n 1 -o a.png");
  CHECK(workspace.load_image("a.png").size.width == 96);
}

TEST_CASE("primitive's -v prints each step once, on standard output") {
  const Workspace workspace;
  const ProcessResult result =
      workspace.expect_success("primitive -i photo.ppm -n 2 -m 4 -n 1 -o a.svg -v x");
  const std::string statistics_pattern = R"(: t=\d+\.\d{3}, score=0\.\d{6}, n=\d+, n/s=\S+\n)";
  CHECK_THAT(result.out,
             Matches("reading photo.ppm\ncount=2, mode=1, alpha=128, repeat=0\n1" +
                     statistics_pattern + "2" + statistics_pattern + "count=1, mode=4, .*\n3" +
                     statistics_pattern + "writing a.svg\n"));
  CHECK_THAT(result.err, ContainsSubstring("'x' is not a flag"));
}

TEST_CASE("primitive's errors have primitive's exit statuses") {
  const Workspace workspace;
  CHECK_THAT(workspace.expect_failure(1, "primitive -i photo.ppm -n 3"),
             ContainsSubstring("output argument"));
  CHECK_THAT(workspace.expect_failure(1, "primitive -i photo.ppm -o a.png -n 0"),
             ContainsSubstring("> 0"));
  CHECK_THAT(workspace.expect_failure(2, "primitive -x 1"), ContainsSubstring("not defined: -x"));
  CHECK_THAT(workspace.expect_failure(2, "primitive -a many"), ContainsSubstring("many"));
  CHECK_THAT(workspace.expect_failure(2, "primitive -i"), ContainsSubstring("needs an argument"));
  CHECK_THAT(workspace.expect_success("primitive -h").out, StartsWith("Usage: primitive"));
}

}  // namespace likeness::test
