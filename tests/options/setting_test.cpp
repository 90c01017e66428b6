#include <fmt/format.h>

#include <set>

#include "formats/settings/table.hpp"
#include "helpers.hpp"

namespace likeness::test {
namespace {

Stage parse_stage_setting(std::string_view name, std::string_view text) {
  return parse_setting(name, text).settings.stages.front();
}

bool is_rejected(std::string_view name, std::string_view text) {
  return get_error_message([&] { parse_setting(name, text); }).starts_with(name);
}

std::vector<int> rescale_stage_counts(std::vector<int> counts, int total) {
  Settings settings;
  settings.stages.resize(counts.size());
  for (std::size_t i = 0; i < counts.size(); ++i) settings.stages[i].shapes = counts[i];
  set_shape_count(settings, total);
  for (std::size_t i = 0; i < counts.size(); ++i) counts[i] = settings.stages[i].shapes;
  return counts;
}

TEST_CASE("no expected settings share a name or a short flag") {
  std::set<std::string_view> names{"help", "help-all", "version", "stage"};
  std::set<char> short_flags{'h'};
  for (const auto* setting : syntax::get_all_settings()) {
    CHECK(names.insert(setting->name).second);
    if (setting->short_flag != 0) CHECK(short_flags.insert(setting->short_flag).second);
  }
}

TEST_CASE("every choice and range limit is valid and round-trips") {
  for (const auto* setting : syntax::get_all_settings()) {
    CAPTURE(setting->name);
    std::vector<std::string> values(setting->choices.begin(), setting->choices.end());
    if (setting->max > setting->min) {
      values.push_back(fmt::format("{}", setting->min));
      values.push_back(fmt::format("{}", setting->max));
    }
    if (setting->type == ValueType::toggle) values = {"true", "false"};
    for (const std::string& value : values) {
      CAPTURE(value);
      const Options options = parse_setting(setting->name, value);
      CHECK_NOTHROW(validate(options));
      const Options reparsed = parse_setting(setting->name, format_setting(options, setting->name));
      CHECK(reparsed.settings == options.settings);
      CHECK(format_config(reparsed, ".") == format_config(options, "."));
    }
  }
}

TEST_CASE("every setting but a path rejects NaN, negative and huge numbers, and empty text") {
  for (const auto* setting : syntax::get_all_settings()) {
    if (setting->type == ValueType::path || setting->type == ValueType::paths) continue;
    for (const std::string_view text : {"nan", "-inf", "-1", "1e99", "1e9999", "", " "}) {
      if (setting->name == "focus-kernel" && text == "-1") continue;          // A 1x1 kernel.
      if (setting->name == "background" && text.starts_with("1e")) continue;  // Hex digits.
      if (setting->name == "palette" && text == "1e9999") continue;
      CAPTURE(setting->name, text);
      CHECK(is_rejected(setting->name, text));
    }
  }
}

TEST_CASE("a rejected value changes nothing") {
  Options options = parse_setting("shape", "circle");
  CHECK_THROWS_AS(apply_setting(options, "shape", "line,blob"), UsageError);
  CHECK_THROWS_AS(apply_setting(options, "alpha", "0"), UsageError);
  CHECK(format_setting(options, "shape") == "circle");
  CHECK_FALSE(options.was_given("alpha"));
}

TEST_CASE("an integer may have a sign, a decimal point or an exponent") {
  for (const auto* text : {"200", "200.0", "2e2", " 200 ", "+200"}) {
    CHECK(parse_stage_setting("shapes", text).shapes == 200);
  }
  for (const auto* text : {"200.5", "2,000", "20o", "0", "100001"})
    CHECK(is_rejected("shapes", text));
  CHECK(parse_setting("size", "512px").size == 512);
  CHECK(parse_setting("seed", "18446744073709551615").settings.seed == UINT64_MAX);
  CHECK(parse_setting("seed", "7.0").settings.seed == 7);
  CHECK(is_rejected("seed", "18446744073709551616"));
}

TEST_CASE("kinds are a set, independent of order and case") {
  const Kinds expected{ShapeKind::triangle, ShapeKind::rotated_ellipse};
  CHECK(parse_stage_setting("shape", "triangle,rotated-ellipse").kinds == expected);
  CHECK(parse_stage_setting("Shape", "Rotated_Ellipse, TRIANGLE, rotated ellipse,").kinds ==
        expected);
  const Kinds mix = parse_stage_setting("shape", "mix").kinds;
  for (const ShapeKind kind : shape_kinds()) {
    CHECK(std::ranges::count(mix, kind) == (is_filled(kind) ? 1 : 0));
  }
  CHECK(parse_stage_setting("shape", "mix,line").kinds.size() == mix.size() + 1);
  CHECK_THAT(get_error_message([] { parse_setting("shape", "triangel"); }),
             ContainsSubstring("did you mean 'triangle'"));
}

TEST_CASE("alpha is free, fixed or a range") {
  CHECK(parse_stage_setting("alpha", "auto").alpha == std::nullopt);
  CHECK(parse_stage_setting("alpha", "255").alpha == AlphaRange{255, 255});
  CHECK(parse_stage_setting("alpha", "64 - 200").alpha == AlphaRange{64, 200});
  for (const auto* text : {"0", "256", "0.5", "200-64", "64-", "1-2-3"}) {
    CHECK(is_rejected("alpha", text));
  }
}

TEST_CASE("a length is pixels or a percentage") {
  CHECK(parse_stage_setting("min-size", "12").min_size == Length{12, false});
  CHECK(parse_stage_setting("max_size", "2.5 PX").max_size == Length{2.5, false});
  CHECK(parse_stage_setting("stroke-width", "5%").stroke_width == Length{5, true});
  for (const auto* text : {"5mm", "%", "1,5"}) CHECK(is_rejected("min-size", text));
}

TEST_CASE("a colour may be short, bare or named") {
  for (const auto* text : {"#ffffff", "#FFF", "fff", "FFFFFF", "White", "#ffffffff", "0xffffff"}) {
    CHECK(parse_setting("background", text).settings.background == Color{255, 255, 255});
  }
  CHECK(parse_setting("background", "#1a2b3c80").settings.background == Color{26, 43, 60, 128});
  CHECK(parse_setting("background", "none").settings.background == Color{0, 0, 0, 0});
  for (const auto* text : {"#ff", "#fffff", "#ggg", "#-1f", "whit"}) {
    CHECK(is_rejected("background", text));
  }
}

TEST_CASE("a palette is colours or a count, and never a guess between them") {
  const std::vector<Color> colors{{0, 0, 0}, {255, 0, 0}};
  CHECK(parse_setting("palette", "000, red #f00").settings.palette == colors);
  CHECK(parse_setting("palette", "128").settings.palette_size == 128);
  CHECK(parse_setting("palette", "112233").settings.palette == std::vector<Color>{{17, 34, 51}});
  for (const auto* text : {"300", "0", "255,128,100"}) CHECK(is_rejected("palette", text));

  Options options = parse_setting("palette", "red");
  apply_setting(options, "palette", "4");
  CHECK(options.settings.palette.empty());
}

TEST_CASE("devices, shards and layers are read as the manual says") {
  CHECK(parse_setting("device", "CUDA:2").settings.device == Device{Device::Kind::cuda, 2});
  CHECK(parse_setting("device", "cpu").settings.device == Device{Device::Kind::cpu});
  CHECK(is_rejected("device", "cuda:x"));
  CHECK(parse_setting("shard", "1/4").shard == Shard{0, 4});
  CHECK(parse_setting("shard", "auto").shard == Shard{.automatic = true});
  for (const auto* text : {"0/4", "5/4", "4"}) CHECK(is_rejected("shard", text));
  CHECK(parse_setting("layers", "2000,500,1000").layers == std::vector{500, 1000, 2000});
  CHECK(parse_setting("format", "JPEG").format == Format::jpeg);
}

TEST_CASE("added shapes go to the last stage, and fewer shrink every stage") {
  CHECK(rescale_stage_counts({50, 500}, 1000) == std::vector{50, 950});
  CHECK(rescale_stage_counts({50, 500}, 110) == std::vector{10, 100});
  CHECK(rescale_stage_counts({1, 90'000, 3}, 3) == std::vector{1, 1, 1});
  CHECK_THROWS_AS(rescale_stage_counts({50, 500}, 1), UsageError);
}

}  // namespace
}  // namespace likeness::test
