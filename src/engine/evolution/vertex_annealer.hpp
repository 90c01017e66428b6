// vertex_annealer.hpp: simulated annealing of one polygon's vertices on error + lambda × bytes.
#pragma once
#include <limits>
#include <span>

#include "engine/core/random.hpp"
#include "engine/evolution/grid_polygon.hpp"

namespace likeness::engine {

/// Row prefix sums of the error that covering each pixel would add. Only `region` is valid.
struct ErrorPrefixSums {
  std::span<const float> values;
  int row_pitch;  ///< At least the canvas width plus 2.
  Size canvas;
  Rect region;
};

struct AnnealingParameters {
  float lambda = 0;       ///< The Lagrange multiplier, in squared error per byte.
  float temperature = 0;  ///< In squared error.
  int max_vertex_count = limits::vertices;
  int spare_bytes = std::numeric_limits<int>::max() / 2;
};

/// Moves, inserts and removes vertices within `sums.region`. Returns the error that the resulting
/// polygon adds to the image, which is negative if it improves it.
float anneal_vertices(GridPolygon& polygon, const ErrorPrefixSums& sums,
                      AnnealingParameters parameters, Random& random);

}  // namespace likeness::engine
