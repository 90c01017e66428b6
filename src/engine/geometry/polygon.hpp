// polygon.hpp: polygon geometry.
#pragma once
#include "engine/geometry/geometry.hpp"

namespace likeness::engine {

template <class T, int Capacity>
struct Polygon {
  T values[2 * Capacity];  ///< x and y of each vertex.
  int vertex_count = Capacity;

  [[nodiscard]] LIKENESS_PORTABLE int count() const { return 2 * vertex_count; }
  [[nodiscard]] LIKENESS_PORTABLE int get_next_index(int i) const {
    return i + 1 == vertex_count ? 0 : i + 1;
  }
  [[nodiscard]] LIKENESS_PORTABLE Vec2<T> get_vertex(int i) const {
    return {values[2 * i], values[2 * i + 1]};
  }
  [[nodiscard]] LIKENESS_PORTABLE Vec2<T> get_edge(int i) const {
    return get_vertex(get_next_index(i)) - get_vertex(i);
  }

  [[nodiscard]] LIKENESS_PORTABLE Box<T> compute_bounds() const {
    Box<T> box{get_vertex(0), get_vertex(0)};
    for (int i = 1; i < vertex_count; ++i) box.add_point(get_vertex(i));
    return box;
  }

  /// Positive if the vertices run clockwise.
  [[nodiscard]] LIKENESS_PORTABLE T compute_signed_area() const {
    T doubled_area(0.0F);
    for (int i = 1; i + 1 < vertex_count; ++i)
      doubled_area = doubled_area + cross(get_vertex(i) - get_vertex(0), get_edge(i));
    return doubled_area * 0.5F;
  }
  [[nodiscard]] LIKENESS_PORTABLE T compute_area() const { return abs(compute_signed_area()); }

  [[nodiscard]] LIKENESS_PORTABLE T compute_diameter() const {
    T max_squared_length(0.0F);
    for (int i = 1; i < vertex_count; ++i) {
      for (int j = 0; j < i; ++j) {
        const Vec2<T> chord = get_vertex(i) - get_vertex(j);
        max_squared_length = max(max_squared_length, dot(chord, chord));
      }
    }
    return sqrt(max_squared_length);
  }

  /// The minimum distance from a vertex to an edge that it projects onto. That is at most the width
  /// of the convex hull, and also measures the thin limbs of a concave polygon.
  [[nodiscard]] LIKENESS_PORTABLE T compute_thickness() const {
    T min_squared_distance(1e18F);
    for (int i = 0; i < vertex_count; ++i) {
      for (int j = get_next_index(get_next_index(i)); j != i; j = get_next_index(j)) {
        min_squared_distance = min(min_squared_distance, project_vertex(j, i).squared_distance);
      }
    }
    return sqrt(min_squared_distance);
  }

  /// Separates each vertex and edge that are closer than `thickness`, by the smallest displacement
  /// to first order. One separation can undo part of another.
  LIKENESS_PORTABLE void thicken(float thickness) {
    constexpr float overshoot = 1.02F;  // Covers the second-order error.
    for (int i = 0; i < vertex_count; ++i) {
      for (int j = get_next_index(get_next_index(i)); j != i; j = get_next_index(j)) {
        const auto [t, squared_distance] = project_vertex(j, i);
        const auto is_thin = squared_distance < square(thickness);
        if (!any(is_thin)) continue;
        const Vec2<T> direction = get_edge(i);
        const T deficit = select(is_thin, thickness * overshoot - sqrt(squared_distance), T(0.0F));
        const T sign =
            select(cross(direction, get_vertex(j) - get_vertex(i)) < 0.0F, T(-1.0F), T(1.0F));
        const T norm = (length(direction) + 1e-9F) * (1.0F + square(t) + square(1.0F - t));
        const Vec2<T> shift = Vec2<T>{direction.y * -1.0F, direction.x} * (sign * deficit / norm);
        move_vertex(j, shift);
        move_vertex(i, shift * (t - 1.0F));
        move_vertex(get_next_index(i), shift * (t * -1.0F));
      }
    }
  }

  [[nodiscard]] LIKENESS_PORTABLE Mask<T> is_convex() const {
    const T orientation = compute_signed_area();
    T min_product(1.0F);
    for (int i = 0; vertex_count > 3 && i < vertex_count; ++i) {
      min_product = min(min_product, cross(get_edge(i), get_edge(get_next_index(i))) * orientation);
    }
    return min_product > 0.0F;
  }

  /// No two edges cross.
  [[nodiscard]] LIKENESS_PORTABLE Mask<T> is_valid() const {
    T min_product(1.0F);
    for (int i = 2; i < vertex_count; ++i) {
      for (int j = get_next_index(i) == 0 ? 1 : 0; j + 1 < i; ++j) {
        min_product = min(min_product, max(compute_side_product(i, j), compute_side_product(j, i)));
      }
    }
    return min_product >= 0.0F;
  }

  /// Span sampling overestimates the gain of a sliver that is less than a pixel thick.
  [[nodiscard]] LIKENESS_PORTABLE Mask<T> supports_span_sampling() const {
    const T extent = compute_diameter();
    const auto is_solid =
        mask_and(is_convex(), compute_area() * 2.0F >= min(extent, square(extent) * 0.5F));
    // A self-intersecting star also passes `is_convex`.
    return vertex_count > 4 ? mask_and(is_solid, is_valid()) : is_solid;
  }

  LIKENESS_PORTABLE T sample_spans(Sampling sampling, auto& emit) const {
    return sample_rows(ConvexSpans(*this), compute_bounds(), sampling, emit);
  }

  LIKENESS_PORTABLE void scale(Vec2<float> factor) {
    for (int i = 0; i < vertex_count; ++i) {
      values[2 * i] *= factor.x;
      values[2 * i + 1] *= factor.y;
    }
  }

  [[nodiscard]] LIKENESS_PORTABLE Vec2<float> compute_inward_normal(int i) const {
    const Vec2<float> direction = get_edge(i);
    const float sign = compute_signed_area() < 0 ? -1.0F : 1.0F;
    return Vec2<float>{-direction.y, direction.x} *
           (sign * inverse_sqrt(dot(direction, direction) + 1e-20F));
  }

  /// For each edge, `sums` has ∫h and ∫h·u along it, where u runs from 0 to 1.
  LIKENESS_PORTABLE void backpropagate_gradient(const float* sums, float* gradients) const {
    for (int i = 0; i < count(); ++i) gradients[i] = 0;
    for (int i = 0; i < vertex_count; ++i) {
      const Vec2<float> normal = compute_inward_normal(i);
      const float end_weight = sums[2 * i + 1];
      const float start_weight = sums[2 * i] - end_weight;
      gradients[2 * i] -= normal.x * start_weight;
      gradients[2 * i + 1] -= normal.y * start_weight;
      gradients[2 * get_next_index(i)] -= normal.x * end_weight;
      gradients[2 * get_next_index(i) + 1] -= normal.y * end_weight;
    }
  }

 private:
  struct Projection {
    T t;                 ///< From 0 to 1 along the edge.
    T squared_distance;  ///< 1e18 if the vertex projects past an end of the edge.
  };

  [[nodiscard]] LIKENESS_PORTABLE Projection project_vertex(int vertex_index,
                                                            int edge_index) const {
    const Vec2<T> direction = get_edge(edge_index);
    const Vec2<T> offset = get_vertex(vertex_index) - get_vertex(edge_index);
    const T t = dot(offset, direction) / (dot(direction, direction) + 1e-9F);
    const Vec2<T> normal = offset - direction * t;
    // The tolerance includes a rectangle's vertices, which project onto the ends.
    return {saturate(t), select(abs(t - 0.5F) < 0.501F, dot(normal, normal), T(1e18F))};
  }

  LIKENESS_PORTABLE void move_vertex(int i, Vec2<T> shift) {
    values[2 * i] = values[2 * i] + shift.x;
    values[2 * i + 1] = values[2 * i + 1] + shift.y;
  }

  /// Negative if the ends of edge j lie on opposite sides of edge i.
  [[nodiscard]] LIKENESS_PORTABLE T compute_side_product(int i, int j) const {
    return cross(get_edge(i), get_vertex(j) - get_vertex(i)) *
           cross(get_edge(i), get_vertex(get_next_index(j)) - get_vertex(i));
  }

  /// Each edge of a convex polygon bounds the span on one side, by the sign of its dy.
  struct ConvexSpans {
    const Polygon& polygon;
    T dx_per_dy[Capacity];
    Mask<T> is_right_edge[Capacity];

    LIKENESS_PORTABLE explicit ConvexSpans(const Polygon& source) : polygon(source) {
      const T orientation = polygon.compute_signed_area();
      for (int i = 0; i < polygon.vertex_count; ++i) {
        const Vec2<T> direction = polygon.get_edge(i);
        const T dy = select(abs(direction.y) < 1e-6F, T(1e-6F), direction.y);
        dx_per_dy[i] = direction.x / dy;
        is_right_edge[i] = dy * orientation > 0.0F;
      }
    }

    [[nodiscard]] LIKENESS_PORTABLE Vec2<T> get_span(T y) const {
      Vec2<T> interval{T(-1e9F), T(1e9F)};
      for (int i = 0; i < polygon.vertex_count; ++i) {
        const T x = polygon.get_vertex(i).x + dx_per_dy[i] * (y - polygon.get_vertex(i).y);
        interval.x = select(is_right_edge[i], interval.x, max(interval.x, x));
        interval.y = select(is_right_edge[i], min(interval.y, x), interval.y);
      }
      return interval;
    }
  };
};

}  // namespace likeness::engine
