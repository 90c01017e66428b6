// ignored_arguments_test.cpp: no argument is accepted and then silently ignored or misread.
#include "formats/settings/values/text.hpp"
#include "helpers.hpp"

namespace likeness::test {
namespace {

std::vector<std::string> get_warnings(std::string_view flags) {
  const std::vector<std::string_view> words = syntax::split(flags, " ");
  return parse_flags({words.begin(), words.end()}).warnings;
}

TEST_CASE("a flag without effect gives one warning that names it") {
  const std::string flags = GENERATE(
      "--fps 10 -o a.png", "--duration 2 -o a.svg", "--animate shapes -o a.jpg",
      "--format svg -o a.png", "--format forza", "--blur -o a.json", "--output-size 9 -o a.json",
      "--vertices 6", "--stroke-width 2 --shape mix", "--frozen", "--palette #ff000080",
      "--shapes 200 --layers 5,9", "--effort best --time 1", "--cross-rate 1",
      "--refine-steps 5 --refine-rate 0", "--skip-existing --watch", "--shard 1/2 --watch",
      "--seed 2 --seed 3", "--palette red --palette blue");
  CAPTURE(flags);
  const std::vector<std::string> warnings = get_warnings(flags);
  REQUIRE(warnings.size() == 1);
  CHECK_THAT(warnings[0], StartsWith(flags.substr(0, flags.find(' '))));
}

TEST_CASE("a flag with an effect gives no warning") {
  const std::string flags =
      GENERATE("--fps 10 -o a.png -o a.gif", "--duration 2 -o f%d.png", "--animate shapes --fps 5",
               "--format svg -o -", "--vertices 6 --max-bytes 900", "--stroke-width 2 --shape line",
               "--config stages --frozen", "--config forza --layers 5,9 -o a.forza.json -o a.png",
               "--config best --time 1", "--cross-rate 1 --population 4", "--seed 2 --seed 2");
  CAPTURE(flags);
  CHECK(get_warnings(flags).empty());
}

TEST_CASE("a config key without effect gives a warning, and shipped configs have none") {
  for (const std::string& name : list_shipped_configs()) {
    CAPTURE(name);
    CHECK(get_warnings("-o a.svg -o result --config " + name).empty());
  }
  CHECK_THAT(get_warnings("--config forza -o a.json").at(0), StartsWith("the config key format"));
}

TEST_CASE("max-bytes is rejected if no output is an SVG") {
  CHECK_THAT(get_error_message([] { get_warnings("--max-bytes 1000 -o a.webp"); }),
             StartsWith("max-bytes is for SVG"));
  CHECK(get_warnings("--max-bytes 1000 -o a.webp -o a.svg").empty());
}

TEST_CASE("repeated layers flags accumulate") {
  CHECK(parse_flags({"--layers", "9", "--layers", "3,5"}).layers == std::vector{3, 5, 9});
}

TEST_CASE("a TOML number that would become another colour needs quotes") {
  const auto* text = GENERATE("background = 0x00ff0080", "background = 0xfff", "background = 255",
                              "background = 16777215", "palette = [0x102030, 0x00ff0080]");
  CHECK_THAT(get_error_message([&] { parse_config_file(text); }), ContainsSubstring("in quotes"));
  CHECK(parse_config_file("palette = [0x000001,0x000002] # two").settings.palette ==
        std::vector<Color>{{0, 0, 1}, {0, 0, 2}});
}

TEST_CASE("a name is suggested only if it is close") {
  CHECK_THAT(get_error_message([] { parse_setting("shape", "heart"); }),
             EndsWith("curve, mix") && !ContainsSubstring("did you mean"));
  CHECK_THAT(get_error_message([] { parse_config_file("niching = 1"); }),
             EndsWith("unknown setting 'niching'"));
  CHECK_THAT(get_error_message([] { parse_flags({"--quality"}); }),
             EndsWith("see likeness --help-all"));
  CHECK_THAT(get_error_message([] { parse_setting("background", "pink"); }), EndsWith("CSS name"));
  CHECK_THAT(get_error_message([] { parse_setting("background", "whtie"); }), EndsWith("'white'?"));
}

TEST_CASE("every file that parsing reads is listed") {
  const TemporaryDirectory directory;
  const Paths expected{directory.write("top.toml", "config = 'base.toml'\npalette = 'red'"),
                       directory.write("base.toml", "palette = 'a.hex'"),
                       directory.write("a.hex", "102030"), directory.write("k.csv", "1,-1")};
  CHECK(parse_flags({"--config", expected[0], "--focus-kernel", expected[3]}).parsed_files ==
        expected);
}

TEST_CASE("min-thickness is a flag and a stage key") {
  CHECK(parse_flags({"--min-thickness", "0"}).settings.stages[0].min_thickness == Length{0});
  const Options options =
      parse_config_file("[[stage]]\nshapes = 1\nmin-thickness = '2%'\n[[stage]]\nshapes = 1");
  CHECK(options.settings.stages[0].min_thickness == Length{2, true});
  CHECK_FALSE(options.settings.stages[1].min_thickness);
}

}  // namespace
}  // namespace likeness::test
