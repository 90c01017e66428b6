// diagnostics_test.cpp: the warnings and errors of a run that cannot satisfy its arguments.
#include <string>

#include "cli/workspace.hpp"
#include "support/catch.hpp"

namespace likeness::test {

TEST_CASE("a run that --time leaves short of shapes warns, and is not finished") {
  const Workspace workspace;
  const std::string line = "photo.ppm --time 0.001 --quiet --report - -o {name}.svg ";
  const ProcessResult result = workspace.expect_success(
      line + GENERATE("-n 5000", "--layers 4000,5000", "-n 5000 --skip-existing"));
  CHECK_THAT(result.err, ContainsSubstring("of 5000 shapes: --time expired"));
  CHECK_THAT(result.out, ContainsSubstring(R"("finished": false)"));
  CHECK(workspace.list_files().size() > 1);
}

TEST_CASE("a run warns if the image needs fewer shapes, and is finished") {
  const Workspace workspace;
  workspace.write("flat.ppm", "P6\n8 8\n255\n" + std::string(8 * 8 * 3, 'x'));
  const ProcessResult result =
      workspace.expect_success("flat.ppm -n 50 --effort draft --quiet --report -");
  CHECK_THAT(result.err, ContainsSubstring("of 50 shapes: no further shape lowers the error"));
  CHECK_THAT(result.out, ContainsSubstring(R"("finished": true)"));
}

TEST_CASE("a run counts the starting shapes that it replaces or drops") {
  const Workspace workspace;
  workspace.expect_success("photo.ppm -n 8 --shape triangle --effort draft -o a.json");
  const std::string line = "photo.ppm --from a.json --effort draft --quiet -o b.json ";
  CHECK_THAT(workspace.expect_success(line + "--shape circle").err,
             ContainsSubstring("8 of the 8 starting shapes are replaced"));
  CHECK_THAT(workspace.expect_success(line + "-n 5").err,
             ContainsSubstring("3 of the 8 starting shapes are dropped"));
  CHECK(workspace.expect_success(line).err.empty());
}

TEST_CASE("the summary line names the working size") {
  const Workspace workspace;
  CHECK_THAT(
      workspace.expect_success("-n 3 --effort draft --size 24", {GENERATE("photo.ppm", ".")}).err,
      ContainsSubstring(" at 24x16, "));
}

TEST_CASE("an unknown field in a file name is a usage error") {
  const Workspace workspace;
  workspace.expect_success("photo.ppm -n 2 --effort draft -o a.json");
  for (const char* line :
       {"photo.ppm -o a-{ink}.svg", "photo.ppm -o {ink}/a.svg", "photo.ppm --report {ink}.json",
        ". -o {name}-{ink}.svg", "render a.json -o {ink}.svg",
        "score photo.ppm photo.ppm --report {ink}.json"}) {
    CHECK_THAT(workspace.expect_failure(2, line), ContainsSubstring("unknown field {ink}"));
  }
  workspace.write("{id}/notes", "");
  workspace.expect_success("render a.json -o {id}/{{ink}}.svg");
  CHECK(workspace.list_files() == StringSet{"photo.ppm", "a.json", "{id}/notes", "{id}/{ink}.svg"});
}

TEST_CASE("--max-bytes without an SVG output is a usage error") {
  const Workspace workspace;
  for (const char* line : {"photo.ppm -o a.webp", "photo.ppm -o a.json", ". -o {name}.png"}) {
    CHECK_THAT(workspace.expect_failure(2, std::string(line) + " --max-bytes 1000"),
               ContainsSubstring("max-bytes") && ContainsSubstring("SVG"));
  }
  CHECK(workspace.list_files() == StringSet{"photo.ppm"});
}

}  // namespace likeness::test
