#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>

#include "cli/workspace.hpp"
#include "likeness/render.hpp"
#include "support/catch.hpp"
#include "support/external_tools.hpp"
#include "support/images.hpp"

namespace likeness::test {
namespace {

constexpr Color transparent{0, 0, 0, 0};
constexpr Color red{200, 30, 30};

void fill_rect(Image& image, Rect rect, Color color) {
  for (int y = rect.y; y < rect.y + rect.height; ++y) {
    std::fill_n(&image.at(rect.x, y), rect.width, color);
  }
}

/// From 0 to 1.
double compute_mean_alpha(const Image& image, Rect rect) {
  const Image region(image.view().crop(rect));
  double sum = 0;
  for (const Color pixel : region.pixels) sum += pixel.a;
  return sum / 255 / static_cast<double>(region.pixels.size());
}

/// The highest alpha of `result` over the fully transparent pixels of `source`.
int compute_max_spill(const Image& result, const Image& source) {
  int spill = 0;
  for (std::size_t i = 0; i < source.pixels.size(); ++i) {
    if (source.pixels[i].a == 0) spill = std::max<int>(spill, result.pixels[i].a);
  }
  return spill;
}

/// Runs the program on `source` and reads back `output`.
Genome fit_image(const Image& source, const std::string& arguments, const std::string& output) {
  const Workspace workspace;
  write_with_external_tool(source, {(workspace / "source.png").string()});
  workspace.expect_success("source.png --device cpu " + arguments + " -o " + output);
  return workspace.load_genome(output);
}

TEST_CASE("one translucent pixel does not change how the other pixels are fitted") {
  const std::string output = GENERATE("a.json", "a.forza.json");
  const Image opaque = make_scene_image({96, 64});
  Image source = opaque;
  source.at(40, 30).a = 254;
  const Genome genome = fit_image(source, "-n 20", output);
  CHECK(genome.background.a == 255);
  CHECK(compute_rmse(render(genome, source.size), opaque) <
        1.2 * compute_rmse(render(fit_image(opaque, "-n 20", output), source.size), opaque));
}

TEST_CASE("a Forza decal with a transparent corner is opaque up to the other canvas edges") {
  Image source = make_scene_image({96, 64});
  fill_rect(source, {0, 0, 8, 8}, transparent);
  const Image result = render(fit_image(source, "-n 40", "a.forza.json"), source.size);
  CHECK(compute_max_spill(result, source) == 0);
  CHECK(compute_mean_alpha(result, {0, 63, 96, 1}) > 0.99);
  CHECK(compute_mean_alpha(result, {95, 0, 1, 64}) > 0.99);
  CHECK(compute_mean_alpha(result, {10, 0, 86, 64}) > 0.99);
}

TEST_CASE("primitive keeps a background under an image with a transparent corner") {
  const Workspace workspace;
  Image source = make_scene_image({48, 32});
  fill_rect(source, {0, 0, 6, 6}, transparent);
  write_with_external_tool(source, {(workspace / "corner.png").string()});
  write_with_external_tool(make_logo_image({48, 32}), {(workspace / "logo.png").string()});
  workspace.expect_success("primitive -i corner.png -o a.png -n 5 -s 48");
  workspace.expect_success("primitive -i logo.png -o b.png -n 5 -s 48");
  CHECK_FALSE(workspace.load_image("a.png").has_transparency());
  CHECK(workspace.load_image("b.png").at(0, 0).a < 10);
}

TEST_CASE("a decal keeps 90% of each thin bar of a wide image") {
  const bool is_forza = GENERATE(false, true);
  Image source({1200, 24}, transparent);
  const Rect bars[] = {{20, 3, 100, 4}, {1000, 12, 100, 8}};
  for (const Rect bar : bars) fill_rect(source, bar, red);
  const Genome genome = is_forza ? fit_image(source, "-n 24", "a.forza.json")
                                 : fit_image(source, "-n 24 --config decal", "a.json");
  const Image result = render(genome, source.size);
  CHECK(genome.shapes.size() == 24);
  CHECK(compute_max_spill(result, source) == 0);
  for (const Rect bar : bars) CHECK(compute_mean_alpha(result, bar) >= 0.9);
}

TEST_CASE("a Forza decal keeps 90% of the coverage of small glyphs") {
  Genome glyphs{{40, 20}, {40, 20}, transparent, {}};
  for (const float x : {4.3F, 16.6F, 28.1F}) {
    glyphs.shapes.push_back({ShapeKind::line, 0, 0, red, {x, 16, x + 4, 4, 1.6F}});
    glyphs.shapes.push_back({ShapeKind::line, 0, 0, red, {x + 4, 4, x + 8, 16, 1.6F}});
  }
  const Image source = render(glyphs, glyphs.canvas);
  const Image result = render(fit_image(source, "-n 80", "a.forza.json"), source.size);
  CHECK(compute_max_spill(result, source) == 0);
  CHECK(compute_mean_alpha(result, {0, 0, 40, 20}) >=
        0.9 * compute_mean_alpha(source, {0, 0, 40, 20}));
}

TEST_CASE("no-spill holds for a cut that is thinner than a working pixel") {
  const std::string kind = GENERATE("triangle", "rotated-ellipse", "line");
  Image source({900, 300}, red);
  fill_rect(source, {451, 0, 1, 300}, transparent);
  const Genome genome = fit_image(source, "-n 80 --size 90 --no-spill --shape " + kind, "a.json");
  const Image result = render(genome, source.size);
  CHECK(compute_max_spill(result, source) == 0);
  CHECK(compute_mean_alpha(result, {0, 0, 900, 300}) > 0.9);
}

TEST_CASE("no Forza ellipse extends past the importers' masks") {
  Image source({60, 40}, red);
  fill_rect(source, {0, 15, 60, 10}, {20, 90, 200});
  fill_rect(source, {40, 0, 20, 40}, {240, 240, 60});
  const Genome genome = fit_image(source, "-n 12", "a.forza.json");
  REQUIRE_FALSE(genome.shapes.empty());
  for (const Shape& shape : genome.shapes) {
    const auto& geometry = shape.geometry;
    const double angle = geometry[4] * std::numbers::pi / 180;
    const double half_width =
        std::hypot(geometry[2] * std::cos(angle), geometry[3] * std::sin(angle));
    const double half_height =
        std::hypot(geometry[2] * std::sin(angle), geometry[3] * std::cos(angle));
    CHECK(std::abs(geometry[0] - genome.canvas.width / 2.0) + half_width <=
          genome.canvas.width + 1e-3);
    CHECK(std::abs(geometry[1] - genome.canvas.height / 2.0) + half_height <=
          genome.canvas.height + 1e-3);
  }
}

TEST_CASE("a genome with a frozen stage converts to a Forza file") {
  const std::string kind = GENERATE("triangle", "rotated-ellipse");
  const Workspace workspace;
  const std::string stage = "[[stage]]\nshapes = 6\nshape = '" + kind + "'\n";
  workspace.write("stages.toml", stage + "frozen = true\n" + stage);
  workspace.expect_success("photo.ppm --config stages.toml --effort draft -o a.json");
  workspace.expect_success("photo.ppm --from a.json -o a.forza.json");
  CHECK(workspace.load_genome("a.forza.json").shapes.size() == 12);
}

TEST_CASE("a sprite is fitted at the resolution of a larger output") {
  const auto make_sprite = [](int scale) {
    Image sprite({8 * scale, 8 * scale}, {70, 120, 60});
    fill_rect(sprite, {scale, 2 * scale, 3 * scale, scale}, red);
    fill_rect(sprite, {5 * scale, 4 * scale, scale, 3 * scale}, {200, 190, 130});
    return sprite;
  };
  const Genome genome = fit_image(make_sprite(1), "-n 20 --output-size 128", "a.json");
  CHECK(compute_rmse(render(genome, {128, 128}), make_sprite(16)) < 3);
}

}  // namespace
}  // namespace likeness::test
