#include "likeness/geometrize.hpp"

#include <cmath>
#include <regex>

#include "formats/constraints.hpp"
#include "formats/geometrize/geometrize.hpp"
#include "likeness/error.hpp"
#include "likeness/evolution.hpp"
#include "likeness/render.hpp"
#include "support/catch.hpp"
#include "support/genomes.hpp"
#include "support/images.hpp"

namespace likeness::test {
namespace {

const Shape ellipse{.kind = ShapeKind::rotated_ellipse,
                    .color = {240, 180, 60, 128},
                    .geometry = {32, 24, 12, 6, 30}};
const Genome example_genome{{64, 48}, {64, 48}, {20, 30, 40}, {ellipse}};
const std::string desktop_text =
    "{\"shapes\":\n"
    "[{\"type\":1, \"data\":[0,0,64,48],\"color\":[20,30,40,255],\"score\":0},\n"
    "{\"type\":16, \"data\":[32,24,12,6,30],\"color\":[240,180,60,128],\"score\":0}\n]}";

const std::regex score_pattern(R"("score":([0-9.]+))");

std::vector<double> parse_scores(const std::string& text) {
  std::vector<double> scores;
  for (std::sregex_iterator match(text.begin(), text.end(), score_pattern), end; match != end;
       ++match) {
    scores.push_back(std::stod((*match)[1]));
  }
  return scores;
}

Genome parse_text(const std::string& text) { return parse_geometrize(text).genome; }

std::string make_file_text(const std::string& entry) {
  return R"({"shapes":[{"type":1,"data":[0,0,64,48],"color":[0,0,0,0]},)" + entry + "]}";
}

TEST_CASE("both exports use Geometrize's whitespace and key order") {
  for (const std::string& text : {to_geometrize(example_genome), to_forza(example_genome)}) {
    CHECK(std::regex_replace(text, score_pattern, R"("score":0)") == desktop_text);
  }
}

TEST_CASE("each score is the RGBA RMSE from the target after that entry") {
  Genome genome = make_sample_genome(12, std::array{ShapeKind::triangle, ShapeKind::rotated_ellipse,
                                                    ShapeKind::rotated_rectangle});
  const Image target = make_scene_image(genome.canvas);
  const std::vector<double> scores = parse_scores(to_geometrize(genome, &target));
  REQUIRE(scores.size() == 13);
  for (std::size_t count = scores.size(); count-- > 0;) {
    genome.shapes.resize(count);
    // Both images are opaque, so one channel in four has no error.
    const double expected =
        compute_rmse(render(genome, genome.canvas), target) * std::sqrt(0.75) / 255;
    CHECK(scores[count] == Approx(expected).epsilon(0.002));
  }
}

TEST_CASE("scores are above 0 without a target, and for an exact match") {
  const std::vector<double> scores = parse_scores(to_forza(example_genome));
  CHECK(scores.at(0) > scores.at(1));
  CHECK(scores.at(1) > 0);
  const Image target(example_genome.canvas, example_genome.background);
  CHECK(parse_scores(to_geometrize(example_genome, &target)).at(0) > 0);
}

TEST_CASE("a Forza shape is read by its centre, regardless of the other entries") {
  using Geometry = decltype(Shape::geometry);
  const auto [entry, kind, geometry] = GENERATE(table<std::string, ShapeKind, Geometry>({
      {R"("type":1,"data":[30,10,40,12])", ShapeKind::rectangle, {10, 4, 50, 16}},
      {R"("type":1,"data":[30,10,40,12,5])", ShapeKind::rotated_rectangle, {30, 10, 20, 6, 5}},
      {R"("type":2,"data":[30,10,40,12,5])", ShapeKind::rotated_rectangle, {30, 10, 40, 12, 5}},
      {R"("type":32,"data":[1,2,30,4,5,20])", ShapeKind::triangle, {1, 2, 30, 4, 5, 20}},
  }));
  const std::string other = GENERATE("", R"(,{"type":1,"data":[60,40,2,2],"color":[0,0,0,9]})");
  const std::string text = make_file_text("{" + entry + R"(,"color":[200,0,0,255]})" + other);
  for (const char* name : {"a.Forza.json", "a.json"}) {
    CAPTURE(text, name);
    const Shape shape = parse_geometrize(text, name).genome.shapes.at(0);
    CHECK(shape.kind == kind);
    CHECK(shape.geometry == geometry);
  }
  CHECK(parse_geometrize(text, "a.forza.json").warnings.size() == (entry.contains(":2,") ? 1 : 0));
}

TEST_CASE("an ambiguous rectangle gives a warning, unless the name or the spacing decides") {
  const std::string text = make_file_text(R"({"type":1,"data":[30,10,40,12],"color":[0,0,0,9]})");
  CHECK_THAT(parse_geometrize(text, "a.json").warnings.at(0), ContainsSubstring("ambiguous"));
  const GeometrizeFile named_file = parse_geometrize(text, "a.geometrize.json");
  CHECK(named_file.genome.shapes.at(0).geometry == decltype(Shape::geometry){30, 10, 40, 12});
  CHECK(named_file.warnings.empty());
  const GeometrizeFile exported = parse_geometrize(to_geometrize(named_file.genome), "a.json");
  CHECK(exported.genome == named_file.genome);
  CHECK(exported.warnings.empty());
}

TEST_CASE("without a background, the size is the declared one or the shapes' extent") {
  const std::string entry_suffix = R"("data":[30,20,10,5,0],"color":[200,0,0,255]}])";
  const std::string dummy = R"({"type":1,"data":[0,0,1,1],"color":[255,0,255,0]})";
  const std::vector<std::string> texts{
      R"({"shapes":[{"type":16,)" + entry_suffix + "}", R"([{"type":4,)" + entry_suffix,
      R"({"shapes":[)" + dummy + R"(,{"type":16,)" + entry_suffix + "}"};
  for (const std::string& text : texts) {
    const auto [genome, warnings] = parse_geometrize(text);
    CHECK(genome.canvas == Size{40, 25});
    CHECK(genome.background.a == 0);
    CHECK(genome.shapes.at(0).kind == ShapeKind::rotated_ellipse);
    CHECK_THAT(warnings.at(0), ContainsSubstring("40x25"));
  }
  const GeometrizeFile declared = parse_geometrize(
      R"({"canvas_w":90,"canvas_h":70,"shapes":[{"type":16,)" + entry_suffix + "}", "");
  CHECK(declared.genome.canvas == Size{90, 70});
  CHECK(declared.warnings.empty());
}

TEST_CASE("colours on a scale of 0 to 1 are read as Forza importers read them") {
  const Genome genome =
      parse_text(make_file_text(R"({"type":16,"data":[9,9,5,5,0],"color":[0.8,0,1,1]})"));
  CHECK(genome.shapes.at(0).color == Color{204, 0, 255, 255});
}

TEST_CASE("both dialects are detected and parsed, with or without a byte-order mark") {
  const std::string web = R"([{"type":0,"data":[0,0,63,47],"color":[20,30,40,255],"score":0},
      {"color":[240.0,180,60,128],"data":[32,24,12,6,30],"type":4}])";
  for (const std::string& text : {desktop_text, web, "\xef\xbb\xbf\r\n" + web,
                                  desktop_text.substr(10, desktop_text.size() - 11)}) {
    CHECK(is_geometrize(text));
    CHECK(parse_text(text) == example_genome);
  }
  CHECK_FALSE(is_geometrize(R"({"version":1,"shapes":[{"kind":"circle"}]})"));
}

TEST_CASE("every kind that Geometrize has survives the round trip") {
  Genome genome = make_sample_genome(
      40, std::array{ShapeKind::triangle, ShapeKind::rectangle, ShapeKind::rotated_rectangle,
                     ShapeKind::circle, ShapeKind::ellipse, ShapeKind::rotated_ellipse,
                     ShapeKind::line, ShapeKind::curve});
  for (Shape& shape : genome.shapes) {
    if (!is_filled(shape.kind)) shape.geometry.at(parameter_count(shape) - 1) = 1;
  }
  const Genome parsed = parse_text(to_geometrize(genome));
  CHECK(parsed.shapes.size() == 40);
  CHECK(compute_rmse(render(parsed, genome.picture), render(genome, genome.picture)) < 0.1);
}

TEST_CASE("a polyline is read as lines, and a Forza rectangle by its centre") {
  const Genome lines =
      parse_text(make_file_text(R"({"type":256,"data":[1,2,3,4,5,6],"color":[0,0,0,9]})"));
  REQUIRE(lines.shapes.size() == 2);
  CHECK(lines.shapes[1].geometry == decltype(Shape::geometry){3, 4, 5, 6, 1});
  const Genome box =
      parse_text(make_file_text(R"({"type":1,"data":[30,20,10,4],"color":[0,0,0,9]})"));
  CHECK(box.shapes.at(0).geometry == decltype(Shape::geometry){25, 18, 35, 22});
}

TEST_CASE("a bad Geometrize file is rejected with its cause") {
  const auto [text, expected_message] = GENERATE(table<std::string, std::string>({
      {"", "not JSON"},
      {desktop_text.substr(0, 90), "line 3"},
      {"[]", "empty"},
      {R"({"shapes":{"a":{}}})", "not an object in a list"},
      {R"({"other":)" + std::string(100'000, '['), "nested"},
      {R"([{"type":1048678,"data":[1,2,1,1,0,0,0],"color":[0,0,0,0]}])", "Forza in-game"},
      {make_file_text(R"({"type":0,"data":[1,2,3,4,5],"color":[0,0,0,0]})"), "multi-primitive"},
      {make_file_text("7"), "entry 2 is not an object"},
      {make_file_text(R"({"type":3,"data":[1],"color":[0,0,0,0]})"), "unknown type 3"},
      {make_file_text(R"({"type":32,"data":[1,2],"color":[0,0,0,0]})"), "needs 3 numbers"},
      {make_file_text(R"({"type":32,"data":[1,2,1e300],"color":[0,0,0,0]})"), "data"},
      {make_file_text(R"({"type":32,"data":[1,2,3],"color":[0,0,0,256]})"), "color"},
  }));
  CHECK_THROWS_AS(parse_text(text), UsageError);
  CHECK_THROWS_WITH(parse_text(text), ContainsSubstring(expected_message));
}

TEST_CASE("a genome that the format cannot represent is rejected") {
  const auto make_single_shape_genome = [](ShapeKind kind) {
    return make_sample_genome(1, {&kind, 1});
  };
  CHECK_THROWS_WITH(to_geometrize(make_single_shape_genome(ShapeKind::polygon)),
                    StartsWith("shape 1 is a polygon"));
  Genome wide_stroke = make_single_shape_genome(ShapeKind::line);
  wide_stroke.shapes[0].geometry[4] = 3;
  CHECK_THROWS_WITH(to_geometrize(wide_stroke), ContainsSubstring("3 px wide"));
  CHECK_THROWS_WITH(to_forza(make_single_shape_genome(ShapeKind::triangle)),
                    ContainsSubstring("only ellipses"));
  CHECK_THROWS_WITH(to_forza(make_single_shape_genome(ShapeKind::circle)),
                    ContainsSubstring("grid"));
  Genome max_size_genome = example_genome;
  max_size_genome.shapes.resize(2996, ellipse);
  CHECK_THROWS_WITH(to_forza(max_size_genome), ContainsSubstring("2995"));
  max_size_genome.background.a = 0;
  CHECK_NOTHROW(to_forza(max_size_genome));
}

TEST_CASE("a format overrides an unsupported default, and rejects an explicit value") {
  constexpr Size canvas{64, 48};
  Settings settings;
  CHECK(constrain_to_format(settings, Format::png, {}, true, canvas) == settings);
  CHECK_FALSE(constrain_to_format(settings, Format::forza, {}, false, canvas).no_spill);
  CHECK_THROWS_WITH(constrain_to_format(settings, Format::forza, {.kinds = true}, false, canvas),
                    StartsWith("shape:"));
  CHECK_THROWS_WITH(constrain_to_format(settings, Format::forza, {.no_spill = true}, true, canvas),
                    StartsWith("no-spill:"));
  settings.stages[0].shapes = 2996;
  CHECK_NOTHROW(constrain_to_format(settings, Format::forza, {}, true, canvas));
  CHECK_THROWS_WITH(constrain_to_format(settings, Format::forza, {}, false, canvas),
                    StartsWith("shapes:"));
  settings.stages[0].kinds = {ShapeKind::polygon};
  CHECK_THROWS_WITH(constrain_to_format(settings, Format::geometrize, {}, false, canvas),
                    StartsWith("shape:"));
  settings.stages[0].kinds = {ShapeKind::line};
  settings.stages[0].stroke_width = Length{5};
  CHECK_THROWS_WITH(constrain_to_format(settings, Format::geometrize, {}, false, canvas),
                    StartsWith("stroke-width:"));
}

TEST_CASE("a constrained run is represented exactly by its format") {
  const Format format = GENERATE(Format::forza, Format::geometrize);
  const Target target{make_logo_image({60, 45}), {240, 180}};
  Settings settings;
  settings.stages[0].shapes = 20;
  settings.stages[0].kinds = {ShapeKind::line, ShapeKind::curve, ShapeKind::triangle};
  settings.effort = Effort::draft;
  settings.device.kind = Device::Kind::cpu;
  Evolution evolution(target, constrain_to_format(settings, format, {}, true, target.image.size));
  const Genome& best = evolution.run();
  const Genome parsed = parse_text(format == Format::forza ? to_forza(best) : to_geometrize(best));
  CHECK(parsed.shapes.size() == 20);
  CHECK(compute_rmse(render(parsed, parsed.canvas), render(best, best.canvas)) < 0.1);
}

}  // namespace
}  // namespace likeness::test
