// geometry_limits_test.cpp: min_thickness and max_overhang hold in the exported genome.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "engine/evolution/apply_constraints.hpp"
#include "engine/evolution/make_constraints.hpp"
#include "engine/evolution/posterize.hpp"
#include "engine/geometry/gene_conversion.hpp"
#include "engine/operators/batch.hpp"
#include "fixtures.hpp"
#include "likeness/error.hpp"
#include "support/devices.hpp"
#include "support/images.hpp"

namespace likeness::test {
namespace {

/// The minimum extent over the directions normal to each pair of vertices: the convex hull's width.
double measure_thickness(const PolygonOutline& polygon) {
  double thickness = 1e9;
  for (const Point a : polygon.vertices) {
    for (const Point b : polygon.vertices) {
      const double length = std::hypot(b.x - a.x, b.y - a.y);
      if (length == 0) continue;
      const auto project = [&](Point p) {
        return (p.x * (b.y - a.y) - p.y * (b.x - a.x)) / length;
      };
      const auto [low, high] = std::ranges::minmax(polygon.vertices, {}, project);
      thickness = std::min(thickness, project(high) - project(low));
    }
  }
  return thickness;
}
double measure_thickness(const EllipseOutline& ellipse) {
  return 2 * std::min(ellipse.rx, ellipse.ry);
}
double measure_thickness(const StrokeOutline& stroke) { return stroke.width; }

double measure_min_thickness(const Genome& genome) {
  double thickness = 1e9;
  for (const Shape& shape : genome.shapes) {
    const auto measure = [](const auto& outline) { return measure_thickness(outline); };
    thickness = std::min(thickness, std::visit(measure, outline_of(shape)));
  }
  return thickness;
}

/// Opaque black and white, with which the scene's greys can only be approximated by hatching.
Settings make_two_color_settings(Device device, ShapeKind kind) {
  Settings settings = make_quick_settings(device, 40);
  settings.stages[0].kinds = {kind};
  settings.stages[0].alpha = AlphaRange{255, 255};
  settings.palette = {{0, 0, 0}, {255, 255, 255}};
  return settings;
}

}  // namespace

TEST_ON_EACH_DEVICE("no shape is thinner than a pixel, unless min_thickness is 0") {
  const ShapeKind kind = GENERATE(ShapeKind::triangle, ShapeKind::rectangle, ShapeKind::polygon);
  CAPTURE(name_of(kind));
  const Target target{make_scene_image({64, 48})};
  Settings settings = make_two_color_settings(device, kind);
  CHECK(measure_min_thickness(evolve_genome(target, settings)) >= 1);
  settings.stages[0].min_thickness = Length{0};
  CHECK(measure_min_thickness(evolve_genome(target, settings)) < 1);
}

TEST_ON_EACH_DEVICE("min_thickness holds for every kind after rounding to the grid") {
  const ShapeKind kind = GENERATE(from_range(get_all_kinds()));
  Settings settings = make_two_color_settings(device, kind);
  if (GENERATE(false, true)) settings.grid = {1, 1};
  CAPTURE(name_of(kind), settings.grid.step);
  settings.stages[0].vertices = 6;
  settings.stages[0].min_thickness = Length{8.8F};
  // The source is twice the working size, so the limit is 4.4 canvas pixels.
  const Genome genome = evolve_genome({make_scene_image({64, 48}), {128, 96}}, settings);
  CHECK(genome.shapes.size() > 10);
  CHECK(measure_min_thickness(genome) > 4.399);
}

TEST_CASE("posterizing snaps flat areas to the palette, and keeps anti-aliased edges") {
  Image image({8, 4}, {100, 100, 100});
  for (int y = 0; y < 4; ++y) {
    image.at(5, y) = {180, 180, 180};
    image.at(6, y) = image.at(7, y) = {255, 255, 255};
  }
  Settings settings = make_two_color_settings(cpu, ShapeKind::triangle);
  const Image posterized = engine::posterize_target({image, image.size}, settings).image;
  CHECK(posterized.at(1, 1) == Color{0, 0, 0});
  CHECK(posterized.at(5, 1) == image.at(5, 1));
  settings.stages[0].alpha.reset();
  CHECK(engine::posterize_target({image, image.size}, settings).image == image);
}

TEST_CASE("a thin limb of a concave polygon is thickened") {
  const engine::Constraints constraints = engine::make_constraints({Image({64, 48}), {64, 48}}, {});
  // A chevron: its convex hull is 20 pixels wide, and its arms are 0.14 pixels thick.
  const Shape chevron{ShapeKind::polygon, 4, 0, {}, {10, 30, 30, 10, 50, 30, 30, 10.2F}};
  engine::Gene gene = engine::to_gene(chevron, 0);
  CHECK_FALSE(engine::has_min_thickness(gene, constraints));
  REQUIRE(engine::constrain_geometry(gene, constraints));
  CHECK(gene.geometry[7] - gene.geometry[3] >= std::numbers::sqrt2_v<float> * 0.95F);
}

TEST_ON_EACH_DEVICE("lines of one pixel survive the automatic min_thickness") {
  Image image({64, 48}, {255, 255, 255});
  for (int i = 8; i < 40; ++i) image.at(i + 16, 12) = image.at(10, i) = {0, 0, 0};
  Settings settings = make_quick_settings(device, 8);
  settings.stages[0].kinds = {GENERATE(ShapeKind::triangle, ShapeKind::rectangle, ShapeKind::line)};
  Evolution run({image}, settings);
  const double initial_rmse = run.progress().rmse;
  run.run();
  CHECK(run.progress().rmse < 0.25 * initial_rmse);
}

TEST_CASE("a min_thickness that contradicts another limit is rejected") {
  Settings settings = make_quick_settings(cpu);
  Stage& stage = settings.stages[0];
  stage.kinds = {ShapeKind::line};
  stage.stroke_width = Length{0.5F};
  const Target target{make_scene_image({64, 48})};
  CHECK_NOTHROW(Evolution(target, settings));
  stage.min_thickness = Length{4};
  CHECK_THROWS_WITH(Evolution(target, settings), "min-thickness is above stroke-width");
  stage.stroke_width.reset();
  stage.max_size = Length{6};
  CHECK_THROWS_AS(Evolution(target, settings), UsageError);
}

TEST_ON_EACH_DEVICE("max_overhang holds for every kind after rounding to the grid") {
  const ShapeKind kind = GENERATE(from_range(get_all_kinds()));
  Settings settings = make_quick_settings(device, 20);
  settings.stages[0].kinds = {kind};
  settings.grid = {.step = 1, .angle_step = 1, .max_overhang = GENERATE(0.125F, 0.5F)};
  CAPTURE(name_of(kind), settings.grid.max_overhang);
  const Genome genome = evolve_genome({make_scene_image({96, 24})}, settings);
  CHECK(genome.shapes.size() == 20);
  for (const Shape& shape : genome.shapes) {
    const auto box = engine::get_bounds(engine::to_gene(shape, 0));
    CHECK(std::max(-box.low.x, box.high.x - 96) <= 96 * settings.grid.max_overhang);
    CHECK(std::max(-box.low.y, box.high.y - 24) <= 24 * settings.grid.max_overhang);
  }
}

}  // namespace likeness::test
