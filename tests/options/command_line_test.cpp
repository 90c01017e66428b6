#include "formats/settings/table.hpp"
#include "helpers.hpp"

namespace likeness::test {
namespace {

std::string get_argument_error(const std::vector<std::string>& arguments) {
  return get_error_message([&] { parse_arguments(arguments); });
}

TEST_CASE("flags set their fields, and are marked as given") {
  const CommandLine command_line =
      parse_arguments({"a.jpg", "-n", "50", "--effort=best", "-j2", "--watch", "--time", "1.5",
                       "--report", "-", "--output-size", "900"});
  const Options& options = command_line.options;
  CHECK(command_line.command == Command::evolve);
  CHECK(options.inputs == Paths{"a.jpg"});
  CHECK(options.settings.shape_count() == 50);
  CHECK(options.settings.effort == Effort::best);
  CHECK(options.settings.threads == 2);
  CHECK(options.settings.seconds == 1.5);
  CHECK(options.watch);
  CHECK(options.report == "-");
  CHECK(options.exports.output_size == 900);
  CHECK(options.get_explicit_settings().shapes);
  CHECK_FALSE(options.get_explicit_settings().kinds);
}

TEST_CASE("paths keep their commas, spaces and dashes") {
  const Options options = parse_arguments({"a,b [1] 100%.jpg", "-", "-o", "x,y.png",
                                           "--output=é,ж.svg", "--", "-n", "--help"})
                              .options;
  CHECK(options.inputs == Paths{"a,b [1] 100%.jpg", "-", "-n", "--help"});
  CHECK(options.outputs == Paths{"x,y.png", "é,ж.svg"});
}

TEST_CASE("a repeated flag adds to a list, and otherwise the last wins") {
  const Options options =
      parse_flags({"--shape", "line", "--shape", "circle", "-n", "5", "-n", "6"});
  CHECK(options.settings.stages[0].kinds == Kinds{ShapeKind::circle, ShapeKind::line});
  CHECK(options.settings.shape_count() == 6);
}

TEST_CASE("other programs' keywords are accepted") {
  const Options options =
      parse_flags({"--device", "GPU", "--background=transparent", "--blur=yes"});
  CHECK(options.settings.device.kind == Device::Kind::cuda);
  CHECK(options.settings.background == Color{0, 0, 0, 0});
  CHECK(options.exports.blur);
}

TEST_CASE("an unknown flag is named, with a suggestion") {
  CHECK_THAT(get_argument_error({"a.jpg", "--efort", "best"}),
             ContainsSubstring("did you mean --effort?"));
  CHECK_THAT(get_argument_error({"a.jpg", "--min_size=3"}),
             ContainsSubstring("did you mean --min-size?"));
  CHECK(get_argument_error({"a.jpg", "-seed", "3"}) ==
        "unknown flag '-seed'; did you mean --seed?");
  CHECK(get_argument_error({"a.jpg", "-o"}) == "-o needs a value");
  CHECK(get_argument_error({"a.jpg", "-o", "--quiet"}) == "--output needs a value");
  CHECK_THAT(get_argument_error({"a.jpg", "-n", "-5"}),
             StartsWith("--shapes: '-5' is not an integer"));
  CHECK_THAT(get_argument_error({"a.jpg", "--watch=maybe"}), StartsWith("--watch: 'maybe'"));
  CHECK_THAT(get_argument_error({"-v"}), ContainsSubstring("did you mean --version?"));
  CHECK_THAT(get_argument_error({"a.jpg", "--save-focus", "map.png"}), ContainsSubstring(".pgm"));
  CHECK(get_argument_error({"--" + std::string(100'000, 'x')}).size() < 200);
}

TEST_CASE("each command takes its own files and flags") {
  CHECK(parse_arguments({"render", "g.json", "-o", "a.png", "--blur"}).command == Command::render);
  CHECK(parse_arguments({"score", "a.png", "b.png", "--device", "cpu"}).command == Command::score);
  CHECK(parse_arguments({"devices"}).command == Command::devices);
  CHECK(parse_arguments({"--version"}).command == Command::version);
  CHECK(parse_arguments({"--watch"}).options.inputs.empty());

  CHECK_THAT(get_argument_error({}), StartsWith("no input image"));
  CHECK_THAT(get_argument_error({"render", "g.json"}), StartsWith("render needs an output"));
  CHECK_THAT(get_argument_error({"rendr", "g.json", "-o", "a.png"}),
             StartsWith("'rendr' is not a file"));
  CHECK_THAT(get_argument_error({"score", "a.png"}), StartsWith("score takes two"));
  CHECK(get_argument_error({"devices", "x"}) == "devices takes no arguments");
  CHECK(get_argument_error({"render", "g.json", "-o", "a.png", "-n", "5"}) ==
        "render takes no --shapes");
}

TEST_CASE("the short help fits one screen, and the long one has every setting") {
  const std::string brief_help = parse_arguments({"--help"}).help;
  CHECK(std::ranges::count(brief_help, '\n') <= 24);
  for (const std::string_view line : syntax::split(brief_help, "\n")) CHECK(line.size() <= 78);
  CHECK_THAT(brief_help,
             ContainsSubstring("likeness photo.jpg") && ContainsSubstring("(default: 200)"));

  const std::string full_help = parse_arguments({"--help-all"}).help;
  for (const auto* setting : syntax::get_all_settings()) {
    CHECK_THAT(full_help, ContainsSubstring("--" + std::string(setting->name) + ' '));
  }
  CHECK_THAT(parse_arguments({"score", "-h"}).help,
             ContainsSubstring("--report") && !ContainsSubstring("--shapes"));
}

}  // namespace
}  // namespace likeness::test
