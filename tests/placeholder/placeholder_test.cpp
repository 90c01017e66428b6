#include "formats/placeholder/placeholder.hpp"

#include <algorithm>
#include <limits>
#include <vector>

#include "engine/evolution/rate_distortion.hpp"
#include "engine/evolution/vertex_annealer.hpp"
#include "engine/geometry/shape_traits.hpp"
#include "formats/svg/markup.hpp"
#include "likeness/error.hpp"
#include "support/catch.hpp"
#include "support/external_tools.hpp"
#include "support/images.hpp"
#include "support/temporary_directory.hpp"
#include "support/text.hpp"

namespace likeness::test {
namespace {

Settings make_draft_settings() {
  Settings settings;
  settings.effort = Effort::draft;
  settings.device.kind = Device::Kind::cpu;
  return settings;
}

Target make_scene_target() { return {make_scene_image({96, 64}), {96, 64}}; }

/// A run that is planned for 2,000 bytes, and must then fit 500.
Evolution start_oversized_run(const Settings& settings) {
  const Target target = make_scene_target();
  return Evolution(target, plan_placeholder(settings, target, {2000}), {}, make_byte_budget({500}));
}

TEST_CASE("a placeholder fits max_bytes and leaves few bytes unused") {
  const Placeholder placeholder{GENERATE(400, 1000), {.blur = GENERATE(false, true)}};
  const Target target{GENERATE(make_scene_image, make_logo_image)({96, 64}, 1), {1200, 800}};
  const auto bytes = std::ssize(make_placeholder_svg(target, make_draft_settings(), placeholder));
  CHECK(bytes <= placeholder.max_bytes);
  CHECK(bytes > placeholder.max_bytes - 100);
}

TEST_CASE("a placeholder's reported error matches librsvg's rendering") {
  const TemporaryDirectory directory;
  const Target target{make_scene_image({96, 64})};
  Evolution evolution = start_placeholder(target, make_draft_settings(), {});
  const std::string text = to_svg(evolution.run());
  CHECK(count_occurrences(text, "opacity") == 0);
  CHECK(compute_rmse(read_with_external_tool(directory.write("a.svg", text)), target.image) ==
        Approx(evolution.progress().rmse).epsilon(0.03));
  CHECK_FALSE(evolution.step());
}

TEST_CASE("a cancelled run fits its byte budget without another generation") {
  Settings settings = make_draft_settings();
  settings.stages[0].kinds = {GENERATE(ShapeKind::polygon, ShapeKind::ellipse)};
  settings.generations = 12;
  Evolution evolution = start_oversized_run(settings);
  while (evolution.progress().generation < 10) evolution.step();
  REQUIRE(to_svg(evolution.best()).size() > 500);
  evolution.cancel();
  CHECK(to_svg(evolution.run()).size() <= 500);
  CHECK(evolution.progress().generation == 10);
}

TEST_CASE("sweeps stop at a deadline or a cancellation, whatever sweep_count is") {
  const bool is_cancelled = GENERATE(false, true);
  const Target target = make_scene_target();
  const Settings settings = plan_placeholder(make_draft_settings(), target, {});
  const Genome start = Evolution(target, settings).run();
  // The simulated clock advances 5 ms per sweep. Both limits fall at 0.1 s.
  double now = 0;
  const auto get_remaining_seconds = [&] {
    now += 0.005;
    return is_cancelled && now < 0.1 ? std::numeric_limits<double>::infinity() : 0.1 - now;
  };
  const Genome genome = engine::optimize_rate_distortion(
      start, target, settings, make_byte_budget({}), 600, get_remaining_seconds);
  CHECK((now >= 0.1 && now < 0.15));
  CHECK(to_svg(genome).size() <= 1000);
  CHECK(genome.shapes.size() > start.shapes.size() / 2);
}

TEST_CASE("after its time limit a run fits its byte budget without another generation") {
  Settings settings = make_draft_settings();
  settings.stages[0].kinds = {GENERATE(ShapeKind::polygon, ShapeKind::ellipse)};
  const Target target = make_scene_target();
  settings = plan_placeholder(settings, target, {2000});
  const Genome start = Evolution(target, settings).run();
  settings.seconds = 1e-9;
  Evolution evolution(target, settings, start, make_byte_budget({500}));
  CHECK(to_svg(evolution.run()).size() <= 500);
  CHECK(evolution.best().shapes.size() >= 3);
  CHECK(evolution.progress().generation == 0);
}

TEST_CASE("the generations leave half of a time limit for the rate-distortion phase") {
  Settings settings = make_draft_settings();
  settings.seconds = 10;
  settings.generations = 1'000'000'000;
  Evolution evolution = start_placeholder(make_scene_target(), settings, {});
  REQUIRE(evolution.step());
  const Progress first = evolution.progress();
  // The fraction advances by 1 / (at most 5 s) per second, until it reaches 1.
  if (first.seconds < 5) evolution.step();
  const Progress& second = evolution.progress();
  CHECK(second.fraction >=
        std::min(1.0, first.fraction.value_or(1) + (second.seconds - first.seconds) / 5.001));
}

TEST_CASE("a byte budget accepts any measure_bytes function, and a change fits it again") {
  const auto measure_bytes = [](const Genome& genome) {
    return 10 * static_cast<int>(genome.shapes.size());
  };
  Settings settings = make_draft_settings();
  settings.stages[0].shapes = 12;
  Evolution evolution(make_scene_target(), settings, {}, ByteBudget{55, measure_bytes});
  CHECK(evolution.run().shapes.size() == 5);
  evolution.change(settings);
  CHECK(evolution.run().shapes.size() == 5);
  CHECK_THROWS_WITH(Evolution(make_scene_target(), settings, {}, ByteBudget{}),
                    ContainsSubstring("measure_bytes"));
}

TEST_CASE("a placeholder that starts from one that fits never ends worse") {
  Settings settings = make_draft_settings();
  settings.effort = Effort::normal;
  Evolution first = start_placeholder(make_scene_target(), settings, {500});
  const Genome start = first.run();
  Evolution second = start_placeholder(make_scene_target(), make_draft_settings(), {500}, start);
  CHECK(to_svg(second.run()).size() <= 500);
  CHECK(second.progress().fitness <= first.progress().fitness);
}

TEST_CASE("a placeholder obeys a stroke width, or refuses one that the SVG cannot represent") {
  const Target target{make_scene_image({96, 64}), {192, 128}};
  Settings settings = make_draft_settings();
  settings.stages[0].kinds = {ShapeKind::line};
  settings.stages[0].stroke_width = Length{0.5F};
  const Genome genome = start_placeholder(target, settings, {}).run();
  REQUIRE(genome.shapes.size() > 5);
  for (const Shape& shape : genome.shapes) CHECK(shape.geometry[4] == 0.25F);

  settings.stages[0].stroke_width = Length{0.03F};
  CHECK_THROWS_WITH(plan_placeholder(settings, target, {}), StartsWith("--stroke-width"));
}

TEST_CASE("a placeholder obeys size limits that are closer than its usual grid") {
  const Target target{make_scene_image({96, 64}), {192, 128}};
  Settings settings = make_draft_settings();
  settings.stages[0].kinds = {GENERATE(ShapeKind::circle, ShapeKind::triangle)};
  settings.stages[0].min_size = Length{21};
  settings.stages[0].max_size = Length{23};
  const Placeholder placeholder{.keeps_kinds = true};
  const Genome genome = start_placeholder(target, settings, placeholder).run();
  CHECK(to_svg(genome).size() <= 1000);
  REQUIRE(genome.shapes.size() > 5);
  for (const Shape& shape : genome.shapes) {
    const float size = engine::dispatch_shape_kind(shape, [&](auto traits) {
      return traits.make_geometry(shape.geometry.data()).compute_diameter();
    });
    CHECK((size >= 10.5F && size <= 11.5F));
  }
}

TEST_CASE("a byte limit that leaves no bytes for the last stage is refused") {
  Settings settings = make_draft_settings();
  settings.stages[0].shapes = 100;
  settings.stages.emplace_back();
  CHECK_THROWS_WITH(plan_placeholder(settings, make_scene_target(), {}),
                    ContainsSubstring("stages before the last already have 100"));
}

TEST_CASE("the rate-distortion phase obeys alpha, background and vertex count") {
  const Target target{make_scene_image({96, 64})};
  const Placeholder placeholder{.max_bytes = 700, .keeps_vertex_count = true};
  Settings settings = make_draft_settings();
  settings.background = Color{1, 2, 3, 255};
  settings.stages[0].alpha = {100, 140};
  settings.stages[0].vertices = 3;
  const Genome genome = start_placeholder(target, settings, placeholder).run();
  CHECK(genome.background == settings.background);
  REQUIRE(genome.shapes.size() > 5);
  for (const Shape& shape : genome.shapes) {
    CHECK(shape.vertices == 3);
    CHECK((shape.color.a == 102 || shape.color.a == 119 || shape.color.a == 136));
  }
}

TEST_CASE("the rate-distortion phase lowers the error at an equal byte count") {
  const Target target = make_scene_target();
  const Settings settings = plan_placeholder(make_draft_settings(), target, {});
  Evolution baseline(target, settings);
  const auto bytes = static_cast<int>(to_svg(baseline.run()).size());
  Evolution evolution(target, settings, {}, make_byte_budget({bytes}));
  CHECK(std::ssize(to_svg(evolution.run())) <= bytes);
  CHECK(evolution.progress().rmse < 0.95 * baseline.progress().rmse);
}

TEST_CASE("a polygon's estimated bytes agree with its SVG element") {
  const engine::GridPolygon arrow{
      {{{-4, 2}, {30, 2}, {12, 10}, {30, 25}, {0, 25}}}, 5, {0, 17, 34, 51}};
  REQUIRE(is_simple(arrow));
  CHECK(estimate_bytes(arrow) ==
        Approx(svg::format_element(to_shape(arrow, 8), svg::PaintSyntax::short_hex).size())
            .margin(2));
  CHECK_FALSE(engine::is_simple({{{{0, 0}, {20, 0}, {0, 9}, {5, 9}}}, 4, {}}));
}

TEST_CASE("the vertex annealer converges to the rectangle in which coverage lowers the error") {
  constexpr int side = 30;
  constexpr int row_pitch = side + 2;
  std::vector<float> sums(Size{row_pitch, side}.area());
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const bool is_inside = x >= 5 && x < 25 && y >= 10 && y < 20;
      sums[y * row_pitch + x + 1] = sums[y * row_pitch + x] + (is_inside ? -1.0F : 1.0F);
    }
  }
  engine::GridPolygon polygon{{{{8, 8}, {20, 12}, {22, 22}, {3, 17}}}, 4, {}};
  engine::Random random(1);
  float error = 0;
  for (int pass = 100; pass >= 0; --pass) {
    error = anneal_vertices(polygon, {sums, row_pitch, {side, side}, {0, 0, side, side}},
                            {.lambda = 0.5F, .temperature = static_cast<float>(pass) / 50}, random);
  }
  CHECK(error == Approx(-20 * 10));
  CHECK(polygon.vertex_count == 4);
}

TEST_CASE("a placeholder keeps an explicit shape count and kinds") {
  const Target target = make_scene_target();
  Settings settings = make_draft_settings();
  settings.stages[0].shapes = 5;
  const Settings plan =
      plan_placeholder(settings, target, {.keeps_shape_count = true, .keeps_kinds = true});
  CHECK(plan.stages == settings.stages);
}

TEST_CASE("a budget too small for one shape is refused before the run") {
  CHECK_THROWS_WITH(plan_placeholder({}, make_scene_target(), {100, {}}),
                    StartsWith("max-bytes: 100 is too few"));
}

TEST_CASE("a placeholder's canvas has two-digit coordinates and needs no scale transform") {
  const Size source_size = GENERATE(Size{1920, 1080}, Size{1001, 500}, Size{600, 800});
  const Size canvas = get_placeholder_working_size(source_size, 1000);
  CHECK(canvas.longer_side() <= 99);
  CHECK(canvas.longer_side() >= 90);
  CHECK(count_occurrences(to_svg({canvas, source_size, {}, {}}), "scale(") == 0);
  CHECK(get_placeholder_working_size({30, 20}, 1000) == Size{30, 20});
}

}  // namespace
}  // namespace likeness::test
