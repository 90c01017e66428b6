// backward_pass_test.cpp: gradients, pruning and reordering, on overlapping shapes.
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "backend_fixture.hpp"
#include "engine/raster/raster_primitive.hpp"
#include "fixtures.hpp"
#include "likeness/render.hpp"
#include "measure/simd_targets.hpp"

namespace likeness::test {
namespace {

using namespace engine;

/// Two CPU tiles in each direction, so that sums cross tiles.
constexpr Size gradient_canvas{50, 41};

/// The derivatives with respect to red, green, blue, alpha and then each geometry parameter.
using Gradient = std::array<double, paint_sum_count + max_parameters>;

struct BackwardPassFixture : BackendFixture {
  using BackendFixture::BackendFixture;

  [[nodiscard]] std::vector<Gradient> compute_gradients(GeneSpan genes, Precision precision) const {
    backend->upload(0, genes);
    const std::vector<GradientSums> sums = backend->compute_gradients(0, precision);
    std::vector<Gradient> gradients(genes.size());
    for (std::size_t i = 0; i < genes.size(); ++i) {
      float geometry[max_parameters] = {};
      dispatch_shape_kind(genes[i], [&](auto traits) {
        compute_parameter_gradient(traits, genes[i].geometry, &sums[i][paint_sum_count], geometry);
      });
      std::ranges::copy(geometry,
                        std::copy_n(sums[i].begin(), paint_sum_count, gradients[i].data()));
    }
    return gradients;
  }

  [[nodiscard]] Genes prune_shapes(GeneSpan genes, int count) const {
    return vary_genes(genes, {.pruned_shape_count = count});
  }
  [[nodiscard]] Genes reorder_shapes(GeneSpan genes) const {
    return vary_genes(genes, {.reorders = true});
  }
};

/// One translucent shape of each kind.
Genes make_overlapping_genes(const Target& target) {
  const int count = static_cast<int>(shape_kinds().size());
  Genes genes = to_genes(make_random_genome(gradient_canvas, count, choose_background(target)));
  for (Gene& gene : std::span(genes).subspan(1)) gene.paint.alpha *= 0.8F;
  return genes;
}

/// The mean of the weighted squared errors over black and over white, unquantized and in doubles.
double compute_reference_loss(GeneSpan genes, const BackendFixture& fixture) {
  std::vector<RasterPrimitive> primitives(genes.size());
  for (std::size_t i = 0; i < genes.size(); ++i) {
    primitives[i].prepare_for_search(genes[i], fixture.constraints, Precision::exact);
  }
  const Problem& problem = fixture.problem;
  double loss = 0;
  for (int y = 0, index = 0; y < gradient_canvas.height; ++y) {
    for (int x = 0; x < gradient_canvas.width; ++x, ++index) {
      const Vec2<float> center{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F};
      double color[3] = {};
      double transmittance = 1;
      for (std::size_t i = 0; i < genes.size(); ++i) {
        const double alpha = double{genes[i].paint.alpha} *
                             primitives[i].coverage_function.visit([&](const auto& function) {
                               return function.compute_coverage(center);
                             });
        for (int c = 0; c < 3; ++c) color[c] += (genes[i].paint.color[c] + 0.5 - color[c]) * alpha;
        transmittance *= 1 - alpha;
      }
      const Paint<float> target = to_paint(problem.target.at(x, y));
      const double weight =
          problem.weights.empty() ? 1 : double{problem.weight_scale} * problem.weights[index];
      for (int c = 0; c < 3; ++c) {
        const double over_black = color[c] - (target.color[c] + 0.5) * target.alpha;
        const double over_white = over_black + transmittance - (1 - target.alpha);
        loss += weight * (square(over_black) + square(over_white)) / 2;
      }
    }
  }
  return loss;
}

Gradient compute_central_differences(Genes genes, int index, const BackendFixture& fixture) {
  Gene& gene = genes[index];
  Gradient gradient{};
  for (int i = 0; i < paint_sum_count + get_parameter_count(gene); ++i) {
    float& paint_value = i < 3 ? gene.paint.color[i] : gene.paint.alpha;
    float& value = i < paint_sum_count ? paint_value : gene.geometry[i - paint_sum_count];
    constexpr float step = 1.0F / 128;
    const float original = std::exchange(value, value + step);
    const double upper_loss = compute_reference_loss(genes, fixture);
    value = original - step;
    gradient[i] = (upper_loss - compute_reference_loss(genes, fixture)) / (2 * step);
    value = original;
  }
  return gradient;
}

/// Compares the paint part and the geometry part, each by its relative L2 error.
void check_gradient(const Gradient& actual, const Gradient& expected, double geometry_tolerance) {
  double errors[2] = {};
  double norms[2] = {};
  for (int i = 0; i < std::ssize(actual); ++i) {
    errors[i < paint_sum_count ? 0 : 1] += square(actual[i] - expected[i]);
    norms[i < paint_sum_count ? 0 : 1] += square(expected[i]);
  }
  CHECK(std::sqrt(errors[0] / norms[0]) < 0.01);
  CHECK(std::sqrt(errors[1] / norms[1]) < geometry_tolerance);
}

constexpr Shape red_box{ShapeKind::rectangle, 0, 0, {220, 20, 20, 255}, {4, 4, 30, 26}};
constexpr Shape blue_box{ShapeKind::rectangle, 0, 0, {20, 20, 220, 255}, {16, 14, 46, 36}};
constexpr Shape green_box{ShapeKind::rectangle, 0, 0, {20, 220, 20, 255}, {36, 2, 47, 10}};

Genome make_box_genome(std::vector<Shape> shapes) {
  return {gradient_canvas, gradient_canvas, {255, 255, 255}, std::move(shapes)};
}

/// Blue over red.
Target make_box_target() {
  return {render(make_box_genome({red_box, blue_box}), gradient_canvas), gradient_canvas};
}

std::vector<Shape> to_shapes(GeneSpan genes) {
  std::vector<Shape> shapes(genes.size() - 1);
  std::ranges::transform(genes.subspan(1), shapes.begin(), to_shape);
  return shapes;
}

}  // namespace

TEST_ON_EACH_DEVICE("the backward pass matches finite differences on overlapping shapes") {
  const int variant = GENERATE(0, 1, 2);
  const Target target = make_target_variant(gradient_canvas, variant);
  const BackwardPassFixture fixture(target, device);
  const Genes genes = make_overlapping_genes(target);
  for (int i = 1; i < std::ssize(genes); ++i) {
    CAPTURE(variant, name_of(genes[i].kind));
    const Gradient expected = compute_central_differences(genes, i, fixture);
    // The geometry gradients of ellipses and curves are first-order approximations.
    const bool is_polygon = std::holds_alternative<PolygonOutline>(outline_of(to_shape(genes[i])));
    for_each_simd_target(device, [&] {
      check_gradient(fixture.compute_gradients(genes, Precision::exact)[i], expected,
                     is_polygon ? 0.02 : 0.1);
    });
  }
}

TEST_CASE("GPU gradients match CPU gradients", "[gpu]") {
  const int variant = GENERATE(0, 1, 2);
  const Precision precision = GENERATE(Precision::quick, Precision::exact);
  const Target target = make_target_variant(gradient_canvas, variant);
  const Genes genes = make_overlapping_genes(target);
  const auto expected = BackwardPassFixture(target, cpu).compute_gradients(genes, precision);
  const auto actual = BackwardPassFixture(target, gpu).compute_gradients(genes, precision);
  for (std::size_t i = 1; i < genes.size(); ++i) {
    CAPTURE(variant, precision, name_of(genes[i].kind));
    check_gradient(actual[i], expected[i], 0.02);
  }
}

TEST_ON_EACH_DEVICE("pruning removes shapes in ascending order of their removal loss delta") {
  const BackwardPassFixture fixture(make_box_target(), device);
  constexpr Shape occluded{ShapeKind::rectangle, 0, 0, {0, 0, 0, 255}, {20, 18, 40, 32}};
  const Genes genes = to_genes(make_box_genome({occluded, red_box, green_box, blue_box}));
  CHECK(to_shapes(fixture.prune_shapes(genes, 4)) == to_shapes(genes));
  CHECK(to_shapes(fixture.prune_shapes(genes, 3)) == std::vector{occluded, red_box, blue_box});
  CHECK(to_shapes(fixture.prune_shapes(genes, 2)) == std::vector{red_box, blue_box});
  CHECK(fixture.prune_shapes(genes, 0).size() == 1);
}

TEST_ON_EACH_DEVICE("reordering swaps overlapping shapes only if that reduces the loss") {
  const BackwardPassFixture fixture(make_box_target(), device);
  const std::vector expected{red_box, blue_box, green_box};
  for (const auto& shapes : {expected, std::vector{blue_box, green_box, red_box}}) {
    const Genes genes = fixture.reorder_shapes(to_genes(make_box_genome(shapes)));
    CHECK(to_shapes(genes) == expected);
    CHECK(std::ranges::is_sorted(std::span(genes).subspan(1), {}, &Gene::depth));
  }
}

}  // namespace likeness::test
