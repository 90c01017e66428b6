// optimizer_config.hpp: the parameters of a sequence of gradient steps.
#pragma once
#include "engine/raster/coverage_function.hpp"

namespace likeness::engine {

/// Linear interpolation from `first` to `last`.
struct LinearRamp {
  float first;
  float last;

  [[nodiscard]] LIKENESS_PORTABLE float at(float fraction) const {
    return first + (last - first) * fraction;
  }
};

/// A series of gradient steps on every gene of a genome.
struct OptimizerConfig {
  int steps;
  Precision precision;
  LinearRamp learning_rate_scale;
  /// From 0, where no parameter is quantized, to 1, where all are.
  LinearRamp quantization_progress{0, 0};
  /// In loss per pixel of displacement. Parameters with smaller gradients get larger steps.
  float reference_gradient_magnitude = 1;
};

}  // namespace likeness::engine
