// control_test.cpp: the settings that constrain shapes and colours.
#include <algorithm>
#include <set>

#include "engine/geometry/shape_traits.hpp"
#include "fixtures.hpp"
#include "likeness/error.hpp"
#include "likeness/limits.hpp"
#include "likeness/render.hpp"
#include "support/devices.hpp"
#include "support/images.hpp"

namespace likeness::test {
namespace {

constexpr Size control_canvas{96, 72};

Target make_control_target() { return {make_scene_image(control_canvas)}; }

float get_shape_size(const Shape& shape) {
  return engine::dispatch_shape_kind(shape, [&](auto traits) {
    return traits.make_geometry(shape.geometry.data()).compute_diameter();
  });
}

/// The mean alpha of the result, from 0 to 1, where the target has none.
double measure_spill(const Genome& genome, const Image& target) {
  const Image rendered = render(genome, target.size);
  double sum = 0;
  for (std::size_t i = 0; i < rendered.pixels.size(); ++i) {
    sum += target.pixels[i].a == 0 ? rendered.pixels[i].a / 255.0 : 0;
  }
  return sum / static_cast<double>(std::ranges::count(target.pixels, 0, &Color::a));
}

}  // namespace

TEST_ON_EACH_DEVICE("shapes meet their alpha, size and stroke width limits") {
  const ShapeKind kind = GENERATE(from_range(get_all_kinds()));
  CAPTURE(name_of(kind));
  Settings settings = make_quick_settings(device);
  settings.stages[0] = {24,         {kind},           5,        AlphaRange{100, 140},
                        Length{16}, Length{25, true}, Length{6}};
  // The image is twice the canvas, so its pixels count half.
  const Genome best = evolve_genome({make_scene_image(control_canvas), {192, 144}}, settings);
  CHECK(best.shapes.size() == 24);
  for (const Shape& shape : best.shapes) {
    CHECK((shape.color.a >= 100 && shape.color.a <= 140));
    CHECK((get_shape_size(shape) >= 8 && get_shape_size(shape) <= 24));
    if (!is_filled(kind)) CHECK(shape.geometry[parameter_count(shape) - 1] == 3);
    if (kind == ShapeKind::polygon) CHECK(shape.vertices == 5);
  }
}

TEST_ON_EACH_DEVICE("opaque shapes are still refined") {
  Settings settings = make_quick_settings(device);
  settings.stages[0].alpha = AlphaRange{255, 255};
  Evolution refined(make_control_target(), settings);
  for (const Shape& shape : refined.run().shapes) CHECK(shape.color.a == 255);
  settings.rates.refine = 0;
  Evolution unrefined(make_control_target(), settings);
  unrefined.run();
  CHECK(refined.progress().rmse < 0.9 * unrefined.progress().rmse);
}

TEST_ON_EACH_DEVICE("later stages refine earlier ones unless they are frozen") {
  const bool frozen = GENERATE(false, true);
  Settings settings = make_quick_settings(device);
  settings.generations = 30;
  settings.stages = {{6, {ShapeKind::rectangle}, 4, {}, {}, {}, {}, frozen},
                     {20, {ShapeKind::circle}, 4, {}, {}, Length{20}, {}, false}};
  Evolution run(make_control_target(), settings);
  while (run.best().shapes.size() <= 6) REQUIRE(run.step());
  const std::vector<Shape> earlier(run.best().shapes.begin(), run.best().shapes.begin() + 6);
  const std::vector<Shape>& shapes = run.run().shapes;
  REQUIRE(shapes.size() == 26);
  CHECK(std::equal(earlier.begin(), earlier.end(), shapes.begin()) == frozen);
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    CHECK(shapes[i].kind == (i < 6 ? ShapeKind::rectangle : ShapeKind::circle));
    if (i >= 6) CHECK(get_shape_size(shapes[i]) <= 20);
  }
}

TEST_ON_EACH_DEVICE("a transparent image gets a transparent result that does not spill") {
  const Image logo = make_logo_image(control_canvas);
  Settings settings = make_quick_settings(device, 40);
  settings.no_spill = GENERATE(false, true);
  const Genome best = evolve_genome({logo}, settings);
  CHECK(best.background.a == 0);
  CHECK(best.shapes.size() == 40);
  CHECK(measure_spill(best, logo) <= (settings.no_spill ? 0 : 0.01));
  CHECK(compute_rmse(render(best, control_canvas), logo) < 20);

  Image recolored = logo;
  for (Color& pixel : recolored.pixels) pixel = pixel.a == 0 ? Color{1, 2, 3, 0} : pixel;
  CHECK(evolve_genome({recolored}, settings) == best);
}

TEST_ON_EACH_DEVICE(
    "no-spill keeps thin parts, and holds at the size of an image that was shrunk") {
  Genome spokes{control_canvas, control_canvas, {0, 0, 0, 0}, {}};
  for (const float x : {10.0F, 35.0F, 60.0F, 85.0F}) {
    spokes.shapes.push_back({ShapeKind::line, 0, 0, {200, 30, 30, 255}, {48, 64, x, 8, 8}});
  }
  const Size source_size{384, 288};
  const Image source = render(spokes, source_size);
  Target target{render(spokes, control_canvas), source_size};
  target.source_alpha.size = source_size;
  for (const Color pixel : source.pixels) target.source_alpha.values.push_back(pixel.a);
  Settings settings = make_quick_settings(device, 20);
  settings.no_spill = true;
  Evolution run(target, settings);
  const Image rendered = render(run.run(), control_canvas);
  CHECK(measure_spill(run.best(), source) == 0);
  CHECK(run.progress().rmse == Approx(compute_rmse(rendered, target.image)).epsilon(1e-3));
  const auto count_opaque_pixels = [](const Image& image) {
    return static_cast<double>(
        std::ranges::count_if(image.pixels, [](Color c) { return c.a > 200; }));
  };
  CHECK(count_opaque_pixels(rendered) > 0.6 * count_opaque_pixels(target.image));
}

TEST_ON_EACH_DEVICE("an explicit background is unchanged") {
  Settings settings = make_quick_settings(device);
  settings.background = GENERATE(Color{255, 0, 255}, Color{0, 0, 0, 0});
  CHECK(evolve_genome(make_control_target(), settings).background == settings.background);
}

TEST_ON_EACH_DEVICE("focus moves detail into its box") {
  const Rect box{30, 20, 30, 26};
  const auto measure_box_rmse = [&](const Target& target) {
    const Image rendered =
        render(evolve_genome(target, make_quick_settings(device)), control_canvas);
    return compute_rmse(rendered, target.image, box);
  };
  CHECK(measure_box_rmse(
            {make_control_target().image, control_canvas, box_focus(control_canvas, box)}) <
        0.7 * measure_box_rmse(make_control_target()));
}

TEST_ON_EACH_DEVICE("only a palette's colours appear") {
  Settings settings = make_quick_settings(device);
  settings.palette = {{255, 255, 255}, {10, 20, 200}, {220, 40, 30}, {30, 160, 60}};
  for (const Shape& shape : evolve_genome(make_control_target(), settings).shapes) {
    CHECK(std::ranges::count(settings.palette,
                             Color{shape.color.r, shape.color.g, shape.color.b}) == 1);
  }
  settings.palette.clear();
  settings.palette_size = 3;
  std::set<std::array<int, 3>> used;
  for (const Shape& shape : evolve_genome(make_control_target(), settings).shapes) {
    used.insert({shape.color.r, shape.color.g, shape.color.b});
  }
  CHECK(used.size() == 3);
}

TEST_ON_EACH_DEVICE("all parameters are quantized to the grid") {
  Settings settings = make_quick_settings(device);
  settings.stages[0].kinds = {ShapeKind::triangle, ShapeKind::rotated_ellipse};
  settings.grid = {2, 2, 17, GENERATE(false, true)};
  Evolution run(make_control_target(), settings);
  for (const Shape& shape : run.run().shapes) {
    for (const float value : shape.geometry) CHECK(std::fmod(value, 2.0F) == 0);
    CHECK(shape.color.r % 17 + shape.color.g % 17 + shape.color.b % 17 == 0);
  }
  CHECK(compute_rmse(render(run.best(), control_canvas), make_control_target().image) ==
        Approx(run.progress().rmse).epsilon(1e-3));
}

TEST_ON_EACH_DEVICE("progressive quantization has less error than rounding afterwards") {
  Settings settings = make_quick_settings(device, 40);
  settings.generations = 40;
  Genome rounded = evolve_genome(make_control_target(), settings);
  for (Shape& shape : rounded.shapes) {
    for (float& value : shape.geometry) value = std::round(value / 2) * 2;
  }
  settings.grid.step = 2;
  const auto measure_rmse = [](const Genome& genome) {
    return compute_rmse(render(genome, control_canvas), make_control_target().image);
  };
  CHECK(measure_rmse(evolve_genome(make_control_target(), settings)) < 0.9 * measure_rmse(rounded));
}

TEST_ON_EACH_DEVICE("a short run on a coarse grid ends with all its shapes") {
  Settings settings = make_quick_settings(device, 100);
  settings.stages[0].kinds = {ShapeKind::rotated_ellipse};
  settings.grid = {1, 1, 1, false};
  settings.generations = 4;
  for (settings.seed = 1; settings.seed <= 20; ++settings.seed) {
    CAPTURE(settings.seed);
    CHECK(evolve_genome({make_scene_image({48, 32})}, settings).shapes.size() == 100);
  }
}

TEST_CASE("a job that can't fit in memory is rejected before it starts") {
  Settings settings = make_quick_settings({Device::Kind::cpu}, limits::shapes);
  CHECK_NOTHROW(require_memory(settings, {64, 64}));
  settings.population = limits::population;  // Terabytes.
  CHECK_THROWS_WITH(require_memory(settings, {64, 64}), ContainsSubstring("GB of memory"));
}

TEST_CASE("limits that no shape could meet are rejected by name") {
  Settings settings = make_quick_settings(cpu);
  settings.stages[0].min_size = Length{50, true};
  settings.stages[0].max_size = Length{10};
  CHECK_THROWS_WITH(Evolution(make_control_target(), settings), ContainsSubstring("min-size"));
  CHECK_THROWS_AS(Evolution({Image{}}), UsageError);
}

}  // namespace likeness::test
