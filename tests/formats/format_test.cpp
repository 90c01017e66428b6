#include "formats/format.hpp"

#include "likeness/error.hpp"
#include "support/catch.hpp"

namespace likeness::test {
namespace {

TEST_CASE("the case-insensitive extension selects the format") {
  CHECK(resolve_output("a.PNG").format == Format::png);
  CHECK(resolve_output("a.svg/b.Jpeg").format == Format::jpeg);
  CHECK(resolve_output("a.json").format == Format::genome);
  CHECK(resolve_output("a.Forza.JSON").format == Format::forza);
  CHECK(resolve_output("a.geometrize.json").format == Format::geometrize);
  CHECK(resolve_output("a.png", Format::svg).format == Format::png);
}

TEST_CASE("a path with no known extension needs a format") {
  CHECK(resolve_output("-", Format::svg) == Output{"-", Format::svg});
  CHECK_THROWS_WITH(resolve_output("-"), ContainsSubstring("--format"));
  CHECK_THROWS_WITH(resolve_output("a.xyz"),
                    ContainsSubstring("a.xyz") && ContainsSubstring(".webm"));
}

TEST_CASE("only a counter in the file's name selects a frame sequence") {
  CHECK(get_frame_output(resolve_output("50%d/f%04d.png"), 12) == Output{"50%d/f0012.png"});
  CHECK(get_frame_output(resolve_output("5% %d.png"), 123).path == "5% 123.png");
  CHECK(get_frame_output(resolve_output("f%3d.png"), 7).path == "f  7.png");
  CHECK(get_frame_output(resolve_output("f%-3d.png"), 7).path == "f7  .png");
  CHECK(get_frame_output(resolve_output("f%.3d.png"), 7).path == "f007.png");
  CHECK(get_frame_output(resolve_output("f%010dx.png"), 7).path == "f0000000007x.png");
  CHECK(resolve_output("%d.svg").is_frame_sequence);
  for (const char* path : {"100%done.png", "a%20d.png", "%d/a.png", "a%.png", "%s.png", "a%3db.png",
                           "%099999999999d.png"}) {
    CHECK_FALSE(resolve_output(path).is_frame_sequence);
  }
}

}  // namespace
}  // namespace likeness::test
