#include "likeness/render.hpp"

#include "fixtures.hpp"
#include "likeness/error.hpp"
#include "likeness/svg.hpp"
#include "measure/simd_targets.hpp"
#include "support/images.hpp"
#include "support/process.hpp"

namespace likeness::test {
namespace {

Image render_with_librsvg(const Genome& genome) {
  const ProcessResult png = run_process({"rsvg-convert"}, {.input = to_svg(genome)});
  const ProcessResult raw =
      run_process({"convert", "png:-", "-depth", "8", "rgba:-"}, {.input = png.out});
  REQUIRE(raw.out.size() == genome.canvas.area() * sizeof(Color));
  return Image(ImageView{raw.out.data(), genome.canvas, genome.canvas.width * sizeof(Color)});
}

}  // namespace

TEST_CASE("every instruction set draws what the reference draws") {
  const Color background = GENERATE(Color{200, 180, 90}, Color{0, 0, 0, 0});
  const Genome genome = make_random_genome({75, 41}, 70, background);
  const Image expected = render_reference(genome);
  // Floats round a few pixels the other way.
  for_each_simd_target(cpu,
                       [&] { CHECK(compute_rmse(render(genome, genome.canvas), expected) < 0.1); });
}

TEST_CASE("a region is a crop of the whole image") {
  const Genome genome = make_random_genome({50, 40}, 30, {10, 20, 30});
  const Size size{333, 250};
  const Rect region{61, 37, 130, 99};
  CHECK(render(genome, size, region) == Image(render(genome, size).view().crop(region)));
  CHECK_THROWS_AS(render(genome, {0, 5}), UsageError);
}

TEST_CASE("librsvg's drawing of an evolved SVG has the error that was reported") {
  const ShapeKind kind = GENERATE(from_range(get_all_kinds()));
  CAPTURE(name_of(kind));
  const Image image = make_scene_image({128, 96});
  Settings settings = make_quick_settings(cpu, 30);
  settings.stages[0].kinds = {kind};
  double rendered_rmse_sum = 0;
  double reported_rmse_sum = 0;
  for (settings.seed = 1; settings.seed <= 4; ++settings.seed) {
    Evolution run({image}, settings);
    rendered_rmse_sum += compute_rmse(render_with_librsvg(run.run()), image);
    reported_rmse_sum += run.progress().rmse;
  }
  CHECK(rendered_rmse_sum == Approx(reported_rmse_sum).epsilon(0.03));
}

}  // namespace likeness::test
