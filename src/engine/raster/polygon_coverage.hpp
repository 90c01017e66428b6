// polygon_coverage.hpp: approximate and exact coverage functions for polygons.
#pragma once
#include "engine/geometry/polygon.hpp"
#include "likeness/limits.hpp"

namespace likeness::engine {

/// a·x + b·y + c
struct LinearFunction {
  float a;
  float b;
  float c;

  template <class T>
  LIKENESS_PORTABLE T operator()(Vec2<T> p) const {
    return p.x * a + (p.y * b + c);
  }
};

/// A convex polygon as a sum of one-pixel edge functions. It costs a third of exact coverage, but
/// underestimates an obtuse sliver, so the search uses it and scoring does not.
template <int VertexCount>
struct EdgeFunctionCoverage {
  static constexpr int sum_count = 2 * VertexCount;

  LinearFunction edge_functions[VertexCount];  ///< Distance inside each edge, plus a half.
  LinearFunction positions[VertexCount];       ///< From 0 to 1 along each edge.

  template <int Capacity>
  LIKENESS_PORTABLE void prepare(const Polygon<float, Capacity>& polygon) {
    for (int i = 0; i < VertexCount; ++i) {
      const Vec2<float> normal = polygon.compute_inward_normal(i);
      const Vec2<float> edge = polygon.get_edge(i);
      const Vec2<float> direction = edge * inverse(dot(edge, edge) + 1e-6F);
      edge_functions[i] = {normal.x, normal.y, 0.5F - dot(normal, polygon.get_vertex(i))};
      positions[i] = {direction.x, direction.y, -dot(direction, polygon.get_vertex(i))};
    }
  }

  template <class T>
  [[nodiscard]] LIKENESS_PORTABLE T compute_coverage(Vec2<T> p) const {
    T sum(1.0F - VertexCount);
    LIKENESS_UNROLL
    for (int i = 0; i < VertexCount; ++i) sum = sum + min(edge_functions[i](p), 1.0F);
    return max(sum, 0.0F);
  }

  template <class T>
  [[nodiscard]] LIKENESS_PORTABLE BlockClassification<T> classify_block(
      Vec2<T> center, Vec2<float> half_size) const {
    T upper_bound(1.0F);
    T lower_bound(1.0F);
    LIKENESS_UNROLL
    for (int i = 0; i < VertexCount; ++i) {
      const T center_value = edge_functions[i](center);
      const float radius =
          abs(edge_functions[i].a) * half_size.x + abs(edge_functions[i].b) * half_size.y;
      upper_bound = min(upper_bound, center_value + radius);
      lower_bound = min(lower_bound, center_value - radius);
    }
    return {upper_bound <= 0.0F, lower_bound >= 1.0F};
  }

  template <class T>
  LIKENESS_PORTABLE void accumulate_gradient(Vec2<T> p, T pixel_coverage, T loss_gradient,
                                             T* sums) const {
    const T active_gradient = select(pixel_coverage > 0.0F, loss_gradient, T(0.0F));
    LIKENESS_UNROLL
    for (int i = 0; i < VertexCount; ++i) {
      const T edge_gradient = select(edge_functions[i](p) < 1.0F, active_gradient, T(0.0F));
      sums[2 * i] = sums[2 * i] + edge_gradient;
      sums[2 * i + 1] = sums[2 * i + 1] + edge_gradient * positions[i](p);
    }
  }
};

/// Any polygon whose edges don't cross, by the exact area that it covers in each pixel.
template <int Capacity>
struct ExactAreaCoverage {
  static constexpr int sum_count = 2 * Capacity;

  struct Edge {
    Vec2<float> start;
    Vec2<float> direction;
    Vec2<float> inverse_direction;  ///< 1 / direction
    float length;
  };
  Edge edges[Capacity];
  int vertex_count;

  template <int SourceCapacity>
  LIKENESS_PORTABLE void prepare(const Polygon<float, SourceCapacity>& polygon) {
    vertex_count = polygon.vertex_count;
    for (int i = 0; has_edge(i); ++i) {
      const Vec2<float> edge = polygon.get_edge(i);
      const Vec2<float> direction{abs(edge.x) < 1e-6F ? 1e-6F : edge.x,
                                  abs(edge.y) < 1e-6F ? 1e-6F : edge.y};
      edges[i] = {
          polygon.get_vertex(i), direction, {1 / direction.x, 1 / direction.y}, length(edge)};
    }
  }

  /// Green's theorem: each edge adds the pixel's area to its right, minus that to its left.
  template <class T>
  [[nodiscard]] LIKENESS_PORTABLE T compute_coverage(Vec2<T> p) const {
    T sum(0.0F);
    LIKENESS_UNROLL
    for (int i = 0; i < Capacity; ++i) {
      if (!has_edge(i)) break;
      const Edge& edge = edges[i];
      const ClippedEdge<T> clipped = clip_edge(edge, p);
      const T outer_area =
          (clipped.midpoint - clipped.row_midpoint) * (edge.direction.x < 0 ? -1.0F : 1.0F);
      const T inner_area =
          clipped.fraction * (p.x - edge.start.x - clipped.midpoint * edge.direction.x);
      sum = sum + (outer_area + inner_area) * edge.direction.y;
    }
    return min(abs(sum), 1.0F);
  }

  template <class T>
  [[nodiscard]] LIKENESS_PORTABLE BlockClassification<T> classify_block(
      Vec2<T> center, Vec2<float> half_size) const {
    T separation(1.0F);  // Positive if each edge has a separating axis with the block.
    LIKENESS_UNROLL
    for (int i = 0; i < Capacity; ++i) {
      if (!has_edge(i)) break;
      const Edge& edge = edges[i];
      const Vec2<float> extent{abs(edge.direction.x), abs(edge.direction.y)};
      const Vec2<T> offset = center - broadcast<T>(edge.start + edge.direction * 0.5F);
      const T normal_gap = abs(cross(offset, edge.direction)) -
                           (extent.y * (half_size.x + 0.5F) + extent.x * (half_size.y + 0.5F));
      separation = min(
          separation, max(normal_gap, max(abs(offset.x) - (extent.x * 0.5F + half_size.x + 0.5F),
                                          abs(offset.y) - (extent.y * 0.5F + half_size.y + 0.5F))));
    }
    const T pixel_coverage = compute_coverage(center);
    return {mask_and(separation > 0.0F, pixel_coverage < 0.5F),
            mask_and(separation > 0.0F, pixel_coverage > 0.5F)};
  }

  template <class T>
  LIKENESS_PORTABLE void accumulate_gradient(Vec2<T> p, T /*pixel_coverage*/, T loss_gradient,
                                             T* sums) const {
    LIKENESS_UNROLL
    for (int i = 0; i < Capacity; ++i) {
      if (!has_edge(i)) break;
      const ClippedEdge<T> clipped = clip_edge(edges[i], p);
      const T edge_gradient = loss_gradient * clipped.fraction * edges[i].length;
      sums[2 * i] = sums[2 * i] + edge_gradient;
      sums[2 * i + 1] = sums[2 * i + 1] + edge_gradient * clipped.midpoint;
    }
  }

 private:
  /// The part of an edge within a pixel, and within its row, in the edge's parameter on [0, 1].
  template <class T>
  struct ClippedEdge {
    T fraction;
    T midpoint;
    T row_midpoint;
  };

  [[nodiscard]] LIKENESS_PORTABLE bool has_edge(int i) const {
    return i < 3 || (i < Capacity && i < vertex_count);
  }

  template <class T>
  LIKENESS_PORTABLE static ClippedEdge<T> clip_edge(const Edge& edge, Vec2<T> p) {
    const Vec2<T> t{(p.x - edge.start.x) * edge.inverse_direction.x,
                    (p.y - edge.start.y) * edge.inverse_direction.y};
    const Vec2<float> half_size{abs(edge.inverse_direction.x) * 0.5F,
                                abs(edge.inverse_direction.y) * 0.5F};
    const T row_enter = saturate(t.y - half_size.y);
    const T row_exit = saturate(t.y + half_size.y);
    const T t_enter = clamp(t.x - half_size.x, row_enter, row_exit);
    const T t_exit = clamp(t.x + half_size.x, row_enter, row_exit);
    return {t_exit - t_enter, (t_enter + t_exit) * 0.5F, (row_enter + row_exit) * 0.5F};
  }
};

}  // namespace likeness::engine
