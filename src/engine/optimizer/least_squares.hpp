// least_squares.hpp: a shape's optimal paint in closed form, from row prefix sums.
#pragma once
#include "engine/geometry/constraints.hpp"
#include "engine/raster/compositing.hpp"

namespace likeness::engine {

/// With canvas c and residual d = target - c: Σd (3), Σd·c, Σc (3) and Σ|c|², all weighted. A back
/// end stores their prefix sums along each row, so a span costs two lookups.
inline constexpr int moment_count = 8;

template <class T, int Channels>
LIKENESS_PORTABLE void compute_moments(const Pixel<T, Channels>& canvas,
                                       const WeightedTargetPixel<T, Channels>& target_pixel,
                                       T* moments) {
  const Pixel<T, Channels> residual = (target_pixel.pixel - canvas) * target_pixel.weight;
  for (int c = 0; c < 3; ++c) {
    moments[c] = residual.channel[c];
    moments[4 + c] = canvas.channel[c] * target_pixel.weight;
  }
  moments[3] = residual.dot(canvas);
  moments[7] = canvas.dot(canvas) * target_pixel.weight;
}

/// The sums over the pixels that a shape covers.
template <class T>
struct RegionMoments {
  T moments[moment_count];
  T weight;
};

template <class T>
struct Fit {
  Paint<T> paint;
  T gain;  ///< The loss that adding the shape on top would remove.
};

template <class T>
LIKENESS_PORTABLE T dot3(const T* a, const T* b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

template <class T>
LIKENESS_PORTABLE void snap_to_palette(T* color, const Constraints& constraints) {
  const T original[3] = {color[0], color[1], color[2]};
  T min_distance(1e30F);
  for (int i = 0; i < constraints.palette_size; ++i) {
    const float* entry = constraints.palette[i];
    const T distance = square(original[0] - entry[0]) + square(original[1] - entry[1]) +
                       square(original[2] - entry[2]);
    for (int c = 0; c < 3; ++c) color[c] = select(distance < min_distance, T(entry[c]), color[c]);
    min_distance = min(min_distance, distance);
  }
}

template <class T>
LIKENESS_PORTABLE Fit<T> solve_least_squares_paint(const RegionMoments<T>& region, T min_alpha,
                                                   float max_alpha,
                                                   const Constraints& constraints) {
  const T* residual = region.moments;
  const T* canvas = region.moments + 4;
  const T residual_dot_canvas = residual[3];
  const T canvas_norm = canvas[3];
  const T inverse_weight = 1.0F / max(region.weight, 1e-6F);

  // Alpha is the regression of the residual on the canvas. On a flat canvas it is undetermined, and
  // `epsilon` selects the maximum, for which the colour is least likely to be clamped.
  const T epsilon = region.weight * 1e-5F + 1e-12F;
  const T covariance = dot3(residual, canvas) * inverse_weight - residual_dot_canvas;
  const T variance = max(canvas_norm - dot3(canvas, canvas) * inverse_weight, 0.0F);
  const T alpha = clamp((covariance + epsilon) / (variance + epsilon), min_alpha, max_alpha);

  Fit<T> fit;
  T* color = fit.paint.color;
  for (int c = 0; c < 3; ++c) color[c] = (residual[c] / alpha + canvas[c]) * inverse_weight;
  snap_to_palette(color, constraints);
  for (int c = 0; c < 3; ++c) color[c] = clamp(color[c], -0.5F, 0.5F);

  // The colour may have been snapped or clamped, so alpha is solved again.
  const T correlation = dot3(color, residual) - residual_dot_canvas;
  const T distance =
      max(region.weight * dot3(color, color) - dot3(color, canvas) * 2.0F + canvas_norm, epsilon);
  fit.paint.alpha = clamp(correlation / distance, min_alpha, max_alpha);
  fit.gain = fit.paint.alpha * (correlation * 2.0F - fit.paint.alpha * distance);
  return fit;
}

}  // namespace likeness::engine
