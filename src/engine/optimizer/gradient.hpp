// gradient.hpp: converts the per-pixel gradient sums to each parameter's derivative.
#pragma once
#include <array>

#include "engine/geometry/dual.hpp"
#include "engine/raster/backward_pass.hpp"
#include "engine/raster/coverage_function.hpp"

namespace likeness::engine {

inline constexpr int gradient_sum_count = paint_sum_count + CoverageFunction::max_sum_count;
using GradientSums = std::array<float, gradient_sum_count>;

/// ∂loss/∂parameters from a coverage function's `sums`, by the chain rule through `make_geometry`.
template <class ShapeTraits>
LIKENESS_PORTABLE void compute_parameter_gradient(ShapeTraits traits, const float* p,
                                                  const float* sums, float* gradients) {
  const auto geometry = traits.make_geometry(p);
  float value_gradients[CoverageFunction::max_sum_count];
  geometry.backpropagate_gradient(sums, value_gradients);
  for (int i = 0; i < traits.count(); ++i) {
    Dual duals[ShapeTraits::capacity];
    for (int j = 0; j < traits.count(); ++j) duals[j] = {p[j], j == i ? 1.0F : 0.0F};
    const auto dual_geometry = traits.make_geometry(duals);
    gradients[i] = 0;
    for (int v = 0; v < geometry.count(); ++v)
      gradients[i] += value_gradients[v] * dual_geometry.values[v].derivative;
  }
}

/// The rotation that moves the geometry's ends by about half a pixel each.
LIKENESS_PORTABLE float get_degrees_per_pixel(const auto& geometry) {
  return inverse((geometry.compute_diameter() + 1) * radians_per_degree);
}

}  // namespace likeness::engine
