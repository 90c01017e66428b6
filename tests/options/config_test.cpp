#include "helpers.hpp"

namespace likeness::test {
namespace {

constexpr std::string_view two_stages = R"(alpha = 128
shape = "line"
[[stage]]
shapes = 50
frozen = true
[[stage]]
shapes = 500
shape = "circle"
alpha = [10, 20]
)";

std::string get_config_error(std::string_view text) {
  return get_error_message([&] { parse_config_file(text); });
}

TEST_CASE("a config is a whole run, with paths relative to itself") {
  const TemporaryDirectory directory;
  directory.write("sub/inks.gpl", "GIMP Palette\n1 2 3\n");
  const auto file = directory.write("sub/run.toml", R"(input = "a,b.jpg"
output = ["out/a.png", "/elsewhere/a.svg", "-"]
focus = "mask.png"
palette = "inks.gpl"
)");
  const Options options = parse_arguments({"--config", file}).options;
  CHECK(options.inputs == Paths{directory / "sub/a,b.jpg"});
  CHECK(options.outputs == Paths{directory / "sub/out/a.png", "/elsewhere/a.svg", "-"});
  CHECK(options.focus.regions == std::vector<FocusRegion>{directory / "sub/mask.png"});
  CHECK(options.settings.palette == std::vector<Color>{{1, 2, 3}});
}

TEST_CASE("flags override a config, and a config overrides those that it includes") {
  const TemporaryDirectory directory;
  directory.write("base.toml", "shapes = 1\nseed = 1\nvertices = 5\n");
  const auto file = directory.write(
      "top.toml", "config = 'base.toml'\nshapes = 2\nseed = 2\nblur = true\noutput = 'a.png'\n");
  const Options options = parse_flags({"-n", "3", "--blur=false", "--config", file, "-o", "b.png"});
  CHECK(options.settings.shape_count() == 3);
  CHECK(options.settings.seed == 2);
  CHECK(options.settings.stages[0].vertices == 5);
  CHECK_FALSE(options.exports.blur);
  CHECK(options.outputs == Paths{"b.png"});
  CHECK_THAT(get_config_error("config = 'my.toml'"), ContainsSubstring("include itself"));
}

TEST_CASE("a flag for the run's length replaces the config's way of setting it") {
  const Settings timed_settings = parse_flags({"--config", "classic", "--time", "3"}).settings;
  CHECK(timed_settings.seconds == 3);
  CHECK(timed_settings.generations == std::nullopt);
  CHECK(parse_flags({"--time", "3", "--generations", "4"}).settings.generations == 4);
}

TEST_CASE("case, line endings and number formats in a config give the same options") {
  const Settings expected =
      parse_config_file(
          "shapes = 200\nshape = 'rotated-ellipse'\nmin-size = 3\nbackground = '#ffffff'\n")
          .settings;
  CHECK(parse_config_file("\xEF\xBB\xBFShapes = 200.0\r\nshape = ['Rotated_Ellipse']\r\n"
                          "min_size = '3px'\rbackground = 'FFF'")
            .settings == expected);
  CHECK(parse_config_file("background = 0x0000ff").settings.background == Color{0, 0, 255});
}

TEST_CASE("an error in a config is named, with its line and the nearest valid name") {
  CHECK_THAT(get_config_error("seed = 1\nshaeps = 5"),
             EndsWith("my.toml, line 2: unknown setting 'shaeps'; did you mean 'shapes'?"));
  CHECK_THAT(get_config_error("\r\n\r\neffort = 'bset'"),
             ContainsSubstring("line 3: effort: 'bset' is unknown; did you mean 'best'?"));
  CHECK_THAT(get_config_error("\ntime = nan"),
             ContainsSubstring("line 2: time: 'nan' is not a number"));
  CHECK_THAT(get_config_error("\nshape = triangle"),
             ContainsSubstring("line 2") && ContainsSubstring("needs quotes"));
  CHECK_THAT(get_config_error("min-size = 1\nmin_size = 2"), ContainsSubstring("set twice"));
  CHECK_THAT(get_config_error("seed = 2020-01-01"),
             ContainsSubstring("line 1: seed: expected a number"));
  CHECK_THAT(get_config_error("report = ['a', 'b']"), ContainsSubstring("one path"));
  CHECK_THAT(get_config_error(std::string_view("\xFF\xFEs\0e\0", 6)), ContainsSubstring("UTF-16"));
}

TEST_CASE("a conflict is reported at its line, unless a flag resolves it") {
  const TemporaryDirectory directory;
  const auto file = directory.write("my.toml", "min-size = 9\nmax-size = 3\nseed = 4\n");
  CHECK_THAT(get_error_message([&] { parse_flags({"--config", file}); }),
             ContainsSubstring("line 2: max-size"));
  CHECK_NOTHROW(parse_flags({"--config", file, "--max-size", "30"}));
  CHECK_THAT(get_config_error("focus = [1, 2, 3, 4]\nfocus-kernel = [1, -1]"),
             ContainsSubstring("line 2"));
  CHECK_FALSE(parse_flags({"--config", "focus", "--focus", "1,2,3,4"}).focus.kernel);
}

TEST_CASE("a config that exceeds the limits is rejected") {
  std::string dotted_key;
  for (int i = 0; i < 200'000; ++i) dotted_key += "a.";
  CHECK_THAT(get_config_error(dotted_key + "a = 1"), ContainsSubstring("nested"));
  CHECK_THAT(get_config_error("seed = " + std::string(100'000, '[')), ContainsSubstring("nested"));
  CHECK_THROWS_AS(parse_config_file(std::string(2 << 20, '\n')), Error);
  std::string stages;
  for (int i = 0; i <= limits::stages; ++i) stages += "[[stage]]\nshapes = 1\n";
  CHECK_THAT(get_config_error(stages), ContainsSubstring("at most 64 stages"));
  CHECK_THAT(get_config_error("[[stage]]\nshapes = 60000\n[[stage]]\nshapes = 60000"),
             ContainsSubstring("line 4"));
}

TEST_CASE("stages start from the top level, and flags apply to all stages") {
  const std::vector<Stage> stages = parse_config_file(two_stages).settings.stages;
  REQUIRE(stages.size() == 2);
  CHECK(stages[0].shapes == 50);
  CHECK(stages[0].kinds == Kinds{ShapeKind::line});
  CHECK(stages[0].alpha == AlphaRange{128, 128});
  CHECK(stages[0].frozen);
  CHECK(stages[1].kinds == Kinds{ShapeKind::circle});
  CHECK(stages[1].alpha == AlphaRange{10, 20});
  CHECK_FALSE(stages[1].frozen);

  const TemporaryDirectory directory;
  const auto file = directory.write("my.toml", two_stages);
  const Settings overridden =
      parse_flags({"--config", file, "--alpha", "255", "-n", "600"}).settings;
  CHECK(overridden.stages[1].shapes == 550);
  for (const Stage& stage : overridden.stages) CHECK(stage.alpha == AlphaRange{255, 255});
}

TEST_CASE("an error in a stage names the correction") {
  CHECK_THAT(get_config_error("[[stage]]\nshapes = 1\nseed = 2"),
             ContainsSubstring("line 3: seed is not a stage setting"));
  CHECK_THAT(get_config_error("[[stage]]\nshape = 'line'"), ContainsSubstring("its own count"));
  CHECK_THAT(get_config_error("[stage]\nshapes = 1"), ContainsSubstring("[[stage]]"));
  CHECK_THAT(get_config_error("[[stages]]\nshapes = 1"), ContainsSubstring("did you mean 'stage'"));
}

TEST_CASE("options that are written as a config read back the same, from another directory") {
  const TemporaryDirectory directory;
  const Options options =
      parse_flags({"--config", directory.write("stages.toml", two_stages), "-o",
                   directory / "a \"b\"\\\n'é'.png", "--focus", directory / "edges", "--seed",
                   "18446744073709551615", "--palette", "111111", "--layers", "5,9", "--time",
                   "0.25", "--effort", "normal"});
  const auto file = directory.write("saved.toml", format_config(options, directory.path()));
  const Options reparsed = apply_config({}, file);
  CHECK(reparsed.settings == options.settings);
  CHECK(reparsed.outputs == options.outputs);
  CHECK(reparsed.layers == options.layers);
  CHECK(reparsed.was_given("effort"));
  CHECK(reparsed.inputs.at(0).lexically_normal() == std::filesystem::current_path() / "photo.jpg");
  CHECK(std::get<std::filesystem::path>(reparsed.focus.regions.at(0)).lexically_normal() ==
        directory / "edges");
}

TEST_CASE("every shipped config loads by name, and is in the manual") {
  const std::string manual = read_contents(source_directory / "docs/settings.md");
  const std::vector<std::string> names = list_shipped_configs();
  CHECK(names.size() >= 9);
  for (const std::string& name : names) {
    const Options options = apply_config({}, name);
    CHECK_FALSE(options.given.empty());
    CHECK(options.outputs.empty());  // They would be written beside the installed config.
    CHECK_THAT(manual, ContainsSubstring("configs/" + name + ".toml"));
  }
  CHECK(apply_config({}, "classic").settings.rates == OperatorRates{0.5F, 1, 0, 0, 0, 0});
  CHECK_THAT(get_error_message([] { (void)apply_config({}, "froza"); }),
             ContainsSubstring("did you mean 'forza'"));
}

}  // namespace
}  // namespace likeness::test
