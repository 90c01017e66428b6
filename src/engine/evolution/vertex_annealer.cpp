#include "engine/evolution/vertex_annealer.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace likeness::engine {
namespace {

/// Over a simple polygon's edges, these integrals sum to the error inside it (Green's theorem).
float integrate_edge(GridPoint from, GridPoint to, const ErrorPrefixSums& sums) {
  if (from.y == to.y) return 0;
  constexpr int unit = 1 << 16;  // x is 16.16 fixed point.
  const Rect& region = sums.region;
  const int x_per_row = (to.x - from.x) * unit / (to.y - from.y);
  const int top = std::max(std::min(from.y, to.y), region.y);
  const int bottom = std::min(std::max(from.y, to.y), region.y + region.height);
  if (top >= bottom) return 0;
  const auto sum_samples = [&](int x_offset) {
    int x = from.x * unit + x_per_row * (top - from.y) + x_offset;
    float sum = 0;
    float fractional_sum = 0;
    for (int y = top; y < bottom; ++y, x += x_per_row) {
      const unsigned clamped_x = std::clamp(x, region.x * unit, (region.x + region.width) * unit);
      const float* entry = &sums.values[y * sums.row_pitch + clamped_x / unit];
      sum += entry[0];
      fractional_sum += static_cast<float>(clamped_x % unit) * (entry[1] - entry[0]);
    }
    return sum + fractional_sum / unit;
  };
  // One sample per row would alias a shallow edge.
  const float integral = std::abs(x_per_row) > 2 * unit
                             ? (sum_samples(x_per_row / 4) + sum_samples(x_per_row / 4 * 3)) / 2
                             : sum_samples(x_per_row / 2);
  return from.y < to.y ? integral : -integral;
}

/// Whether a polygon with this vertex still covers no pixel outside `sums.region`.
bool is_vertex_in_bounds(GridPoint vertex, const ErrorPrefixSums& sums) {
  const auto is_in_range = [](int value, int begin, int length, int side) {
    constexpr int max_overhang = 40;  // Pixels past the canvas's edge.
    return value >= (begin > 0 ? begin : -max_overhang) &&
           value <= (begin + length < side ? begin + length : side + max_overhang);
  };
  return is_in_range(vertex.x, sums.region.x, sums.region.width, sums.canvas.width) &&
         is_in_range(vertex.y, sums.region.y, sums.region.height, sums.canvas.height);
}

/// Changes the last vertices. Returns the index of the first changed edge, or -1 for an invalid
/// move.
int perturb_vertices(GridPolygon& polygon, const ErrorPrefixSums& sums, int max_vertex_count,
                     Random& random) {
  const int radius = 1 << random.uniform_int(4);
  const GridPoint offset{random.uniform_int(2 * radius + 1) - radius,
                         random.uniform_int(2 * radius + 1) - radius};
  const auto move_vertex = [&](int index, int sign) {
    return is_vertex_in_bounds(polygon.vertices[index] = polygon.at(index) + offset * sign, sums);
  };
  const int last = polygon.vertex_count - 1;
  const int move_type = random.uniform_int(10);
  if (move_type < 2) {  // Split an edge.
    if (polygon.vertex_count == max_vertex_count) return -1;
    const GridPoint from = polygon.at(last);
    const GridPoint delta = (polygon.at(0) - from) * random.uniform_int(16);
    polygon.vertices[polygon.vertex_count++] = from + GridPoint{delta.x / 16, delta.y / 16};
    return move_vertex(last + 1, 1) ? last : -1;
  }
  if (move_type < 3) {  // Remove a vertex, and with probability 0.5 move its neighbor.
    if (--polygon.vertex_count < 3) return -1;
    if (random.uniform_int(2) == 0) return last - 1;
    return move_vertex(last - 1, 1) ? last - 2 : -1;
  }
  if (!move_vertex(last, 1)) return -1;
  if (move_type >= 6) return last - 1;
  // Translate or rotate an edge.
  return move_vertex(last - 1, 2 * random.uniform_int(2) - 1) ? last - 2 : -1;
}

}  // namespace

float anneal_vertices(GridPolygon& polygon, const ErrorPrefixSums& sums,
                      AnnealingParameters parameters, Random& random) {
  constexpr int move_count = 400;
  // The error is linear in coverage, so a move integrates only the edges that it changes.
  using EdgeErrors = std::array<float, limits::vertices>;
  const auto update_errors = [&](const GridPolygon& source, int first_edge, EdgeErrors& errors) {
    for (int i = first_edge; i < source.vertex_count; ++i)
      errors[i] = integrate_edge(source.at(i), source.at(i + 1), sums);
    return std::accumulate(errors.begin(), errors.begin() + source.vertex_count, 0.0F);
  };
  EdgeErrors edge_errors{};
  float error = update_errors(polygon, 0, edge_errors);
  int bytes = estimate_bytes(polygon);
  for (int move = 0; move < move_count; ++move) {
    GridPolygon candidate = polygon;
    EdgeErrors candidate_errors{};
    const int count = polygon.vertex_count;
    for (int i = 0, source = random.uniform_int(count); i < count; ++i) {
      candidate.vertices[i] = polygon.vertices[source];
      candidate_errors[i] = edge_errors[source];
      source = source + 1 < count ? source + 1 : 0;
    }
    const int first_edge = perturb_vertices(candidate, sums, parameters.max_vertex_count, random);
    if (first_edge < 0) continue;
    const float candidate_error = update_errors(candidate, first_edge, candidate_errors);
    // Early rejection: a move saves at most 8 bytes, and exp(-6) is a negligible probability.
    if (candidate_error - error > 8 * parameters.lambda + 6 * parameters.temperature) continue;
    const int extra_bytes = estimate_bytes(candidate) - bytes;
    if (extra_bytes > std::max(parameters.spare_bytes, 0)) continue;
    const float cost =
        candidate_error - error + parameters.lambda * static_cast<float>(extra_bytes);
    if (cost >= -parameters.temperature * std::log(1 - random.uniform()) || !is_simple(candidate))
      continue;
    polygon = candidate;
    edge_errors = candidate_errors;
    error = candidate_error;
    bytes += extra_bytes;
    parameters.spare_bytes -= extra_bytes;
  }
  return error;
}

}  // namespace likeness::engine
