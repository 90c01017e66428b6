// adam_test.cpp: the optimizer's update rule, on synthetic gradients.
#include "engine/optimizer/adam.hpp"

#include <algorithm>
#include <cmath>

#include "engine/evolution/make_constraints.hpp"
#include "engine/geometry/gene_conversion.hpp"
#include "support/catch.hpp"

namespace likeness::engine {
namespace {

/// For a circle, the geometry sums are the derivatives of x, y and two halves of the radius.
struct AdamFixture {
  Constraints constraints = make_constraints({Image({64, 48}), {64, 48}}, {});
  OptimizerConfig config{200, Precision::exact, {1, 1}};
  Gene gene = to_gene({ShapeKind::circle, 0, 0, {100, 100, 100, 128}, {30, 20, 10}}, 1);
  AdamState state{};

  void run_step(int step, const GradientSums& sums) {
    const AdamStepParameters parameters(config, step);
    Optimizer(config, parameters, constraints).step(gene, state, sums.data());
  }

  /// Minimizes the squared distance of the circle's parameters from those given.
  void minimize_distance(float x, float y, float radius) {
    config.learning_rate_scale = {0.5F, 0};
    const float* p = gene.geometry;
    for (int step = 0; step < config.steps; ++step) {
      run_step(step, {0, 0, 0, 0, p[0] - x, p[1] - y, p[2] - radius});
    }
  }
};

TEST_CASE_METHOD(AdamFixture, "adam: a colour follows bias-corrected Adam with a linear warm-up") {
  // Step 0 must discard the moments of an earlier run.
  state.mean[0] = state.mean_square[0] = 1e3F;
  double expected = gene.paint.color[0];
  double mean = 0;
  double mean_square = 0;
  int step = 0;
  for (const float gradient : {3.0F, -1.0F, 0.5F, 8.0F, -20.0F, 2.0F, 0.0F, -4.0F}) {
    run_step(step++, {gradient});
    mean = 0.9 * mean + 0.1 * gradient;
    mean_square = 0.9 * mean_square + 0.1 * gradient * gradient;
    const double correction = 1 - std::pow(0.9, step);
    const double learning_rate = 0.02 * std::min(step / 5.0, 1.0);
    expected -= learning_rate * (mean / correction) / std::sqrt(mean_square / correction);
    CHECK(gene.paint.color[0] == Approx(expected).margin(1e-6));
  }
}

TEST_CASE_METHOD(AdamFixture, "adam: the geometry converges on a quadratic loss") {
  minimize_distance(41.3F, 11.6F, 6.2F);
  CHECK(gene.geometry[0] == Approx(41.3).margin(0.05));
  CHECK(gene.geometry[1] == Approx(11.6).margin(0.05));
  CHECK(gene.geometry[2] == Approx(6.2).margin(0.05));
}

TEST_CASE_METHOD(AdamFixture, "adam: full quantization progress ends next to the optimum") {
  constraints.grid.step = 1;
  config.quantization_progress = {-2, 1};
  minimize_distance(41.1F, 11.9F, 6.1F);
  CHECK(gene.geometry[0] == 41);
  CHECK(gene.geometry[1] == 12);
  CHECK(gene.geometry[2] == 6);
}

TEST_CASE_METHOD(AdamFixture, "adam: parameters are clamped to their constraints") {
  StageConstraints& layer = constraints.layers[1];
  layer.alpha.high = 0.75F;
  for (int step = 0; step < config.steps; ++step) run_step(step, {1, -1, 0, -1, 0, 0, 1});
  CHECK(gene.paint.color[0] == -0.5F);
  CHECK(gene.paint.color[1] == 0.5F);
  CHECK(gene.paint.alpha == 0.75F);
  CHECK(gene.geometry[2] == layer.radius.low);
}

TEST_CASE_METHOD(AdamFixture, "adam: a frozen layer is not updated") {
  constraints.layers[1].color_trainable = constraints.layers[1].geometry_trainable = false;
  const Shape original = to_shape(gene);
  for (int step = 0; step < 10; ++step) run_step(step, {1, 1, 1, 1, 1, 1, 1});
  CHECK(to_shape(gene) == original);
}

}  // namespace
}  // namespace likeness::engine
