#include "likeness/svg.hpp"

#include <algorithm>

#include "formats/svg/markup.hpp"
#include "likeness/error.hpp"
#include "likeness/render.hpp"
#include "support/catch.hpp"
#include "support/external_tools.hpp"
#include "support/genomes.hpp"
#include "support/images.hpp"
#include "support/temporary_directory.hpp"
#include "support/text.hpp"

namespace likeness::test {
namespace {

double compute_librsvg_rmse(const Genome& genome, const SvgStyle& style) {
  const TemporaryDirectory directory;
  return compute_rmse(read_with_external_tool(directory.write("a.svg", to_svg(genome, style))),
                      render(genome, style.size.value_or(genome.picture)));
}

TEST_CASE("librsvg matches the renderer for every kind") {
  for (const ShapeKind kind : shape_kinds()) {
    CAPTURE(name_of(kind));
    CHECK(compute_librsvg_rmse(make_sample_genome(30, {&kind, 1}), {}) < 1.5);
  }
}

TEST_CASE("an SVG matches the renderer for any aspect ratio, background alpha and layout") {
  // No strokes: SVG scales their width non-uniformly, and `render` does not.
  std::vector<ShapeKind> kinds;
  std::ranges::copy_if(shape_kinds(), std::back_inserter(kinds), is_filled);
  Genome genome = make_sample_genome(27, kinds);
  genome.background.a = static_cast<std::uint8_t>(GENERATE(0, 100, 255));
  const SvgLayout layout = GENERATE(SvgLayout::compact, SvgLayout::primitive);
  CHECK(compute_librsvg_rmse(genome, {.size = Size{300, 150}, .layout = layout}) < 1.5);
}

TEST_CASE("an opacity that all shapes share is written once") {
  Genome genome = make_sample_genome(18);
  for (Shape& shape : genome.shapes) shape.color.a = 128;
  CHECK(count_occurrences(to_svg(genome), "fill-opacity") == 1);
  CHECK(compute_librsvg_rmse(genome, {}) < 1.5);
}

TEST_CASE("a placeholder genome uses the short syntax") {
  const Shape triangle{.color = {0x11, 0xaa, 0xff, 0x88}, .geometry = {40, 50, 37, 52, 37, 45}};
  const Genome genome{{96, 64}, {300, 200}, {0, 0x33, 0}, {triangle}};
  CHECK(to_svg(genome) ==
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="300" height="200" viewBox="0 0 96 64">)"
        R"(<svg><circle fill="#030" r="161"/><path fill="#1af8" d="m40 50-3-5v7"/></svg></svg>)");
  CHECK(compute_librsvg_rmse(genome, {}) < 0.5);
}

TEST_CASE("an opaque SVG is opaque up to its edges at any size") {
  const TemporaryDirectory directory;
  Genome genome =
      make_sample_genome(GENERATE(0, 5));  // Without shapes, it is written as a placeholder.
  genome.picture = GENERATE(Size{961, 640}, Size{960, 641}, Size{960, 660});
  const Image image = read_with_external_tool(directory.write("a.svg", to_svg(genome)));
  CHECK(image.size == genome.picture);
  CHECK(std::ranges::min(image.pixels, {}, &Color::a).a >= 250);
}

TEST_CASE("a path uses the shorter of absolute and relative commands, and no duplicate vertex") {
  const Shape shape{.kind = ShapeKind::polygon,
                    .vertices = 6,
                    .color = {},
                    .geometry = {50, 50, 52, 53, 55, 54, 1, 2, 1, 2, 3, 7}};
  CHECK_THAT(svg::format_element(shape, svg::PaintSyntax::portable),
             ContainsSubstring("m50 50 2 3 3 1L1 2 3 7"));
}

TEST_CASE("numbers have no redundant characters") {
  CHECK(svg::format_number(100) == "100");
  CHECK(svg::format_number(0.5) == ".5");
  CHECK(svg::format_number(-0.25) == "-.25");
  CHECK(svg::format_number(-0.001) == "0");
  CHECK(svg::format_number(12.3F) == "12.3");
}

TEST_CASE("every opacity round-trips to its 8-bit alpha") {
  for (int alpha = 0; alpha < 256; ++alpha) {
    const std::string text = svg::format_opacity("fill", static_cast<std::uint8_t>(alpha));
    CHECK(std::lround(std::stod(text.substr(text.find('"') + 1)) * 255) == alpha);
  }
}

TEST_CASE("primitive's layout has a background, then one group with an opacity on each shape") {
  Genome genome =
      make_sample_genome(8, std::array{ShapeKind::triangle, ShapeKind::rotated_ellipse});
  genome.background.a = 0;
  const std::string text = to_svg(genome, {.layout = SvgLayout::primitive});
  CHECK_THAT(text, Matches(R"(<svg [^>]*>\n<rect [^>]*fill="#285a8c"[^>]*/>\n<g [^>]*>\n)"
                           R"((<\w+ [^>]*fill-opacity=[^>]*/>\n){8}</g><defs>.*</defs></svg>\n)"));
}

TEST_CASE("an empty size is rejected") {
  CHECK_THROWS_AS(to_svg(make_sample_genome(1), {.size = Size{0, 5}}), UsageError);
}

}  // namespace
}  // namespace likeness::test
