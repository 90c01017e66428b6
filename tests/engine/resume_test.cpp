// resume_test.cpp: runs that start from a genome.
#include <algorithm>
#include <cmath>

#include "fixtures.hpp"
#include "support/devices.hpp"
#include "support/images.hpp"

namespace likeness::test {
namespace {

constexpr Size resume_canvas{48, 40};

}  // namespace

TEST_ON_EACH_DEVICE("resume: one more generation never raises the error of a transparent image") {
  const Target target{make_logo_image(resume_canvas)};
  Settings settings = make_quick_settings(device, 20);
  settings.palette_size = 4;
  settings.stages[0].alpha = AlphaRange{200, 255};
  settings.stages[0].frozen = true;
  settings.stages.emplace_back().shapes = 10;
  const int first_generation_count = GENERATE(1, 3);
  for (settings.seed = 1; settings.seed <= 16; ++settings.seed) {
    CAPTURE(settings.seed, first_generation_count);
    settings.generations = first_generation_count;
    Evolution first(target, settings);
    const Genome start = first.run();
    settings.generations = 1;
    Evolution resumed(target, settings, start);
    CHECK(resumed.best() == start);
    resumed.run();
    CHECK(resumed.progress().fitness <= first.progress().fitness);
  }
}

TEST_ON_EACH_DEVICE(
    "resume: automatic limits do not alter faint or thin shapes, but explicit ones do") {
  const Genome start{resume_canvas,
                     resume_canvas,
                     {200, 200, 200, 255},
                     {{ShapeKind::triangle, 0, 0, {0, 0, 0, 10}, {2, 2, 40, 5, 20, 30}},
                      {ShapeKind::triangle, 0, 0, {0, 0, 0, 255}, {2, 35, 45, 35, 20, 35.25F}}}};
  CHECK(
      Evolution({make_scene_image(resume_canvas)}, make_quick_settings(device, 2), start).best() ==
      start);

  Settings settings = make_quick_settings(device, 2);
  settings.stages[0].min_thickness = Length{3};
  const Genome thickened = Evolution({make_scene_image(resume_canvas)}, settings, start).best();
  CHECK(thickened.shapes.at(0) == start.shapes[0]);
  CHECK(thickened.shapes.at(1) != start.shapes[1]);
}

TEST_ON_EACH_DEVICE("resume: a background from the palette is kept") {
  Settings settings = make_quick_settings(device, 2);
  settings.palette = {{0, 0, 0}, {128, 128, 128}, {255, 255, 255}};
  const Genome start{resume_canvas, resume_canvas, settings.palette.back(), {}};
  CHECK(Evolution({make_scene_image(resume_canvas)}, settings, start).best() == start);
}

TEST_ON_EACH_DEVICE("resume: shapes that are replaced or trimmed are counted") {
  const Target target{make_scene_image(resume_canvas)};
  const Genome triangles = evolve_genome(target, make_quick_settings(device, 10));
  Settings settings = make_quick_settings(device, 12);
  settings.stages[0].kinds = {ShapeKind::circle};
  Evolution replaced(target, settings, triangles);
  CHECK(std::ranges::count(replaced.run().shapes, ShapeKind::circle, &Shape::kind) == 12);
  CHECK(replaced.progress().replaced_shape_count == 10);
  CHECK(replaced.progress().trimmed_shape_count == 0);

  const Evolution trimmed(target, make_quick_settings(device, 7), triangles);
  CHECK(trimmed.progress().replaced_shape_count == 0);
  CHECK(trimmed.progress().trimmed_shape_count == 3);

  settings.stages[0].shapes = 2;
  settings.stages.insert(settings.stages.begin(), make_quick_settings(device, 10).stages[0]);
  Evolution extended(target, settings, triangles);
  CHECK(std::ranges::count(extended.run().shapes, ShapeKind::triangle, &Shape::kind) == 10);
  CHECK(extended.progress().shapes == 12);
  CHECK(extended.progress().replaced_shape_count == 0);
}

TEST_ON_EACH_DEVICE("resume: a frozen stage is moved onto a coarser grid") {
  const Target target{make_scene_image(resume_canvas)};
  Settings settings = make_quick_settings(device, 6);
  settings.stages[0].kinds = {ShapeKind::rotated_ellipse};
  settings.stages[0].frozen = true;
  settings.stages.push_back(settings.stages[0]);
  const Genome start = evolve_genome(target, settings);
  settings.grid = {1, 1};
  settings.stages[1].shapes = GENERATE(6, 9);
  settings.generations = GENERATE(1, 8);
  const Genome result = Evolution(target, settings, start).run();
  CHECK(std::ssize(result.shapes) == settings.shape_count());
  for (const Shape& shape : result.shapes) {
    for (const float value : shape.geometry) CHECK(value == std::round(value));
  }
}

TEST_CASE("a time limit that expires before the count is reached is reported") {
  Settings settings = make_quick_settings(cpu);
  settings.seconds = 1e-9;
  Evolution run({make_scene_image(resume_canvas)}, settings);
  CHECK(run.run().shapes.empty());
  CHECK(run.progress().timed_out);

  settings.seconds = 1e6;
  run.change(settings);
  CHECK(run.run().shapes.size() == 24);
  CHECK_FALSE(run.progress().timed_out);
}

}  // namespace likeness::test
