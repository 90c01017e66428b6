#include <random>

#include "helpers.hpp"

namespace likeness::test {
namespace {

/// A released file format: never change this file.
const std::filesystem::path version_1_path = source_directory / "tests/options/version-1.json";

std::string edit_version_1_text(std::string_view old_text, std::string_view new_text) {
  std::string text = read_contents(version_1_path);
  return text.replace(text.find(old_text), old_text.size(), new_text);
}

std::string get_genome_error(std::string_view text) {
  return get_error_message<Error>([&] { (void)parse_genome(text); });
}

Genome make_random_genome(int shapes) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> coordinate(0, 300);
  const auto generate_byte = [&] { return static_cast<std::uint8_t>(random()); };
  Genome genome{{300, 200}, {3000, 2000}, {1, 2, 3, 0}, {}};
  for (int i = 0; i < shapes; ++i) {
    Shape shape{.kind = shape_kinds()[random() % shape_kinds().size()],
                .stage = static_cast<std::uint8_t>(i / 100 % limits::stages),
                .color = {generate_byte(), generate_byte(), generate_byte(), generate_byte()}};
    if (shape.kind == ShapeKind::polygon)
      shape.vertices = 3 + generate_byte() % (limits::vertices - 2);
    std::generate_n(shape.geometry.begin(), parameter_count(shape),
                    [&] { return coordinate(random); });
    genome.shapes.push_back(shape);
  }
  return genome;
}

TEST_CASE("a version 1 file is parsed completely") {
  const auto [genome, options, warnings] = read_genome_file(version_1_path);
  CHECK(genome.canvas == Size{64, 48});
  CHECK(genome.picture == Size{640, 480});
  CHECK(genome.background == Color{20, 30, 40});
  REQUIRE(genome.shapes.size() == 9);
  CHECK(genome.shapes[0] ==
        Shape{ShapeKind::triangle, 0, 0, {240, 180, 60, 128}, {1.5, 2, 30, 4.25, -3, 28}});
  CHECK(genome.shapes[6].vertices == 5);
  CHECK(genome.shapes[8].kind == ShapeKind::curve);
  CHECK(genome.shapes[8].stage == 1);
  CHECK(options.settings.seed == 7);
  CHECK(options.settings.stages.at(0).max_size == Length{90, true});
  CHECK(options.focus.kernel == Kernel{{2, 1}, {1, -1}});
}

TEST_CASE("a genome and its settings read back exactly") {
  const Options options = read_genome_file(version_1_path).options;
  for (const int shapes : {0, 1, 5000}) {
    const Genome genome = make_random_genome(shapes);
    const std::string text = format_genome(genome, options);
    const ParsedGenome reparsed = parse_genome(text);
    CHECK(reparsed.genome == genome);
    CHECK(reparsed.config.settings == options.settings);
    CHECK(format_genome(reparsed.genome, reparsed.config) == text);
  }
}

TEST_CASE("paths, the device and the thread count are not written to a genome") {
  const TemporaryDirectory directory;
  const auto palette_path = directory.write("secret.gpl", "GIMP Palette\n255 0 0\n");
  const Options run_options =
      parse_flags({"-j", "3", "--device", "cpu", "-o", "secret.png", "--report", "r", "--palette",
                   palette_path, "--quiet", "--seed", "1"});
  const Genome genome = make_random_genome(3);
  CHECK(format_genome(genome, run_options) ==
        format_genome(genome, parse_setting("palette", "red")));
  CHECK_THAT(format_genome(genome, parse_setting("focus", "secret.png")),
             !ContainsSubstring("secret"));
}

TEST_CASE("a genome cannot name a file to read or write") {
  const TemporaryDirectory directory;
  const GenomeFile file = read_genome_file(directory.write(
      "a.json", edit_version_1_text(R"("seed": 7)", R"("output": "x.png", "threads": 2)")));
  CHECK(file.options.outputs.empty());
  CHECK(file.options.settings.threads == 0);
  CHECK_THAT(get_genome_error(edit_version_1_text(R"("1,-1;")", R"("kernel.csv")")),
             ContainsSubstring("file paths are not allowed"));
}

TEST_CASE("case, line endings and number formats in a genome give the same shapes") {
  const Genome expected = read_genome_file(version_1_path).genome;
  std::string crlf_text = "\xEF\xBB\xBF";
  for (const char c : read_contents(version_1_path))
    crlf_text += c == '\n' ? "\r\n" : std::string(1, c);
  for (const std::string& text :
       {crlf_text,
        edit_version_1_text(R"("kind":"rotated-ellipse")", R"("kind":"Rotated_Ellipse")"),
        edit_version_1_text("[64, 48]", "[64.0, 48.0] /* canvas */"),
        edit_version_1_text("[255,255,255,255]", R"("FFF")")}) {
    CHECK(parse_genome(text).genome == expected);
  }
}

TEST_CASE("a bad genome is rejected, naming the line and the shape") {
  CHECK_THAT(get_genome_error(edit_version_1_text(R"("kind":"circle")", R"("kind":"cirle")")),
             StartsWith("line 39: shape 4: 'cirle' is unknown; did you mean 'circle'?"));
  CHECK_THAT(get_genome_error(edit_version_1_text("[12,36,6.01]", "[12,36]")),
             ContainsSubstring("needs 3 numbers"));
  CHECK_THAT(get_genome_error(edit_version_1_text("6.01", "1e30")),
             StartsWith("line 39: shape 4: '1e+30'"));
  CHECK_THAT(get_genome_error(edit_version_1_text("6.01", "NaN")),
             StartsWith("line 39: invalid JSON"));
  CHECK_THAT(get_genome_error(edit_version_1_text("6.01", "-6")), ContainsSubstring("shape 4"));
  CHECK_THAT(get_genome_error(edit_version_1_text("255,255,255,100", "255,256,255,100")),
             ContainsSubstring("shape 4"));
  CHECK_THAT(get_genome_error(edit_version_1_text("[64, 48]", "[0, 48]")),
             StartsWith("line 4: canvas"));
  CHECK_THAT(get_genome_error(edit_version_1_text("[64, 48]", "[64000000, 48]")),
             ContainsSubstring("canvas"));
  CHECK_THAT(get_genome_error(edit_version_1_text(R"("seed": 7)", R"("seed": -7)")),
             StartsWith("line 18: seed"));
  CHECK_THAT(get_genome_error(edit_version_1_text(R"("shapes": [)", R"("shapes": [1,)")),
             ContainsSubstring("shape 1"));
  CHECK_THAT(get_genome_error(R"({"name": "package"})"), ContainsSubstring("neither"));
  CHECK_THAT(get_genome_error("\n"), ContainsSubstring("empty"));
  CHECK_THAT(get_genome_error(std::string("\xFF\xFE{\0}\0", 6)), ContainsSubstring("UTF-16"));
}

TEST_CASE("a truncated genome is rejected") {
  const std::string text = read_contents(version_1_path);
  for (std::size_t length = 0; length + 2 < text.size(); length += 37) {
    CHECK_THROWS_AS(parse_genome(text.substr(0, length)), Error);
  }
}

TEST_CASE("a newer version is rejected by name, whatever comes old_text it") {
  CHECK_THAT(
      get_genome_error(R"({"format": "likeness", "shapes": [{"kind": "star"}], "version": 2})"),
      ContainsSubstring("version 2"));
}

TEST_CASE("a genome that exceeds the limits is rejected") {
  CHECK_THAT(get_genome_error(edit_version_1_text("[64, 48]", std::string(100'000, '['))),
             ContainsSubstring("nesting depth"));
  std::string shapes = R"("shapes": [)";
  for (int i = 0; i < limits::shapes; ++i) shapes += "{},";
  CHECK_THAT(get_genome_error(edit_version_1_text(R"("shapes": [)", shapes)),
             ContainsSubstring("more than 100000"));
}

TEST_CASE("--from takes shape settings, under flags and configs, but no limits") {
  const Options options =
      parse_flags({"--from", version_1_path, "--alpha", "9", "--config", "quick"});
  const GenomeFile file = read_genome_file(version_1_path);
  CHECK(options.start == file.genome);
  CHECK(options.settings.palette == file.options.settings.palette);
  CHECK(options.focus == file.options.focus);
  CHECK(options.settings.stages.at(0).frozen);
  CHECK(options.settings.stages.at(0).alpha == AlphaRange{9, 9});
  CHECK(options.settings.shape_count() == 100);

  const Options inherited = parse_flags({"--from", version_1_path});
  CHECK(inherited.settings.stages == file.options.settings.stages);
  CHECK(inherited.size == 64);
  CHECK(inherited.settings.effort == Effort::normal);
  CHECK_FALSE(inherited.settings.seconds);
  CHECK_FALSE(inherited.settings.generations);
  CHECK_FALSE(inherited.get_explicit_settings().no_spill);
}

TEST_CASE("--from a Geometrize file keeps its count and kinds") {
  const TemporaryDirectory directory;
  const auto file = directory.write("g.json", R"({"shapes":
[{"type":1, "data":[0,0,640,480],"color":[20,30,40,255],"score":0.3},
{"type":16, "data":[32,24,12,6,30],"color":[240,180,60,128],"score":0.2},
{"type":32, "data":[32,24,12],"color":[240,180,60,128],"score":0.2}]})");
  const Options options = parse_flags({"--from", file});
  CHECK(options.settings.shape_count() == 2);
  CHECK(options.settings.stages[0].kinds == Kinds{ShapeKind::circle, ShapeKind::rotated_ellipse});
}

}  // namespace
}  // namespace likeness::test
