// ellipse.hpp: ellipse geometry and its coverage function.
#pragma once
#include "engine/geometry/geometry.hpp"

namespace likeness::engine {

template <class T>
struct Ellipse {
  T values[5];  ///< x, y, the two radii, degrees.

  [[nodiscard]] LIKENESS_PORTABLE static int count() { return 5; }
  [[nodiscard]] LIKENESS_PORTABLE Vec2<T> get_center() const { return {values[0], values[1]}; }
  [[nodiscard]] LIKENESS_PORTABLE Vec2<T> get_radii() const { return {values[2], values[3]}; }
  /// The unit vector along the first radius.
  [[nodiscard]] LIKENESS_PORTABLE Vec2<T> get_axis() const {
    return {cos_degrees(values[4]), sin_degrees(values[4])};
  }

  [[nodiscard]] LIKENESS_PORTABLE Box<T> compute_bounds() const {
    const Covariance covariance = compute_covariance();
    const Vec2<T> half_size{sqrt(covariance.xx), sqrt(covariance.yy)};
    return {get_center() - half_size, get_center() + half_size};
  }
  [[nodiscard]] LIKENESS_PORTABLE T compute_area() const { return values[2] * values[3] * pi; }
  [[nodiscard]] LIKENESS_PORTABLE T compute_diameter() const {
    return max(values[2], values[3]) * 2.0F;
  }
  [[nodiscard]] LIKENESS_PORTABLE T compute_thickness() const {
    return min(values[2], values[3]) * 2.0F;
  }
  [[nodiscard]] LIKENESS_PORTABLE Mask<T> is_valid() const { return compute_area() > 0.0F; }
  [[nodiscard]] LIKENESS_PORTABLE Mask<T> supports_span_sampling() const { return is_valid(); }

  LIKENESS_PORTABLE T sample_spans(Sampling sampling, auto& emit) const {
    const Covariance covariance = compute_covariance();
    const Spans spans{get_center(), covariance.yy, covariance.xy / covariance.yy,
                      values[2] * values[3] / covariance.yy};
    return sample_rows(spans, compute_bounds(), sampling, emit);
  }

  /// A non-uniform scale rotates the axes, so they are recomputed as the covariance's eigenvectors.
  LIKENESS_PORTABLE void scale(Vec2<float> factor) {
    const Covariance original = compute_covariance();
    const float radius_product = values[2] * values[3] * factor.x * factor.y;
    values[0] *= factor.x;
    values[1] *= factor.y;
    if (factor.x == factor.y) {
      values[2] *= factor.x;
      values[3] *= factor.x;
      return;
    }
    const float xx = original.xx * square(factor.x);
    const float yy = original.yy * square(factor.y);
    const float xy = original.xy * factor.x * factor.y;
    values[2] = sqrt((xx + yy) / 2 + hypotf((xx - yy) / 2, xy));
    values[3] = radius_product / max(values[2], 1e-9F);
    values[4] = atan2f(2 * xy, xx - yy) / (2 * radians_per_degree);
  }

  /// `sums` has the derivatives with respect to the centre along each axis, the radii, and the
  /// angle in radians.
  LIKENESS_PORTABLE void backpropagate_gradient(const float* sums, float* gradients) const {
    const Vec2<float> u_axis = get_axis();
    gradients[0] = u_axis.x * sums[0] - u_axis.y * sums[1];
    gradients[1] = u_axis.y * sums[0] + u_axis.x * sums[1];
    gradients[2] = sums[2];
    gradients[3] = sums[3];
    gradients[4] = sums[4] * radians_per_degree;
  }

 private:
  /// The matrix R·diag(radii²)·Rᵀ.
  struct Covariance {
    T xx;
    T yy;
    T xy;
  };

  [[nodiscard]] LIKENESS_PORTABLE Covariance compute_covariance() const {
    const Vec2<T> u_axis = get_axis() * values[2];
    const Vec2<T> v_axis = get_axis() * values[3];
    return {square(u_axis.x) + square(v_axis.y), square(u_axis.y) + square(v_axis.x),
            u_axis.x * u_axis.y - v_axis.x * v_axis.y};
  }

  struct Spans {
    Vec2<T> center;
    T half_height_squared;
    T shear;
    T aspect_ratio;

    [[nodiscard]] LIKENESS_PORTABLE Vec2<T> get_span(T y) const {
      const T dy = y - center.y;
      const T center_x = center.x + shear * dy;
      const T half_size = aspect_ratio * sqrt(max(half_height_squared - square(dy), 0.0F));
      return {center_x - half_size, center_x + half_size};
    }
  };
};

/// A one-pixel ramp on the first-order distance (1 - r)/|∇r|, where r is 1 on the outline.
struct EllipseCoverage {
  static constexpr int sum_count = 5;
  /// A thinner ellipse would fall between pixel centres, so it is widened and its alpha scaled
  /// down.
  static constexpr float min_radius = 0.5F;
  /// SVG renderers flatten curves to chords, which lie this many pixels inside on average.
  static constexpr float flattening_bias = 0.04F;

  Vec2<float> center;
  Vec2<float> to_u;  ///< Each axis over its radius.
  Vec2<float> to_v;
  Vec2<float> radii;
  Vec2<float> inverse_radii;  ///< 1 / radii

  LIKENESS_PORTABLE void prepare(const Ellipse<float>& ellipse) {
    const Vec2<float> axis = ellipse.get_axis();
    center = ellipse.get_center();
    radii = {max(ellipse.get_radii().x, min_radius), max(ellipse.get_radii().y, min_radius)};
    inverse_radii = {1 / radii.x, 1 / radii.y};
    to_u = axis * inverse_radii.x;
    to_v = Vec2<float>{-axis.y, axis.x} * inverse_radii.y;
  }

  template <class T>
  [[nodiscard]] LIKENESS_PORTABLE T compute_coverage(Vec2<T> p) const {
    const Vec2<T> uv = map_to_unit_circle(p);
    const Vec2<T> normal{uv.x * inverse_radii.x, uv.y * inverse_radii.y};
    const T r2 = dot(uv, uv);
    return saturate((r2 * inverse_sqrt(r2) - r2) * inverse_sqrt(dot(normal, normal)) +
                    (0.5F - flattening_bias));
  }

  template <class T>
  [[nodiscard]] LIKENESS_PORTABLE BlockClassification<T> classify_block(
      Vec2<T> block_center, Vec2<float> half_size) const {
    const Vec2<T> uv = map_to_unit_circle(block_center);
    const Vec2<float> block{half_size.x + 0.5F, half_size.y + 0.5F};
    const float extent_u = abs(to_u.x) * block.x + abs(to_u.y) * block.y;
    const float extent_v = abs(to_v.x) * block.x + abs(to_v.y) * block.y;
    const Vec2<T> nearest{max(abs(uv.x) - extent_u, 0.0F), max(abs(uv.y) - extent_v, 0.0F)};
    const Vec2<T> farthest{abs(uv.x) + extent_u, abs(uv.y) + extent_v};
    return {dot(nearest, nearest) >= 1.0F, dot(farthest, farthest) <= 1.0F};
  }

  /// Treats |∇r| as constant.
  template <class T>
  LIKENESS_PORTABLE void accumulate_gradient(Vec2<T> p, T pixel_coverage, T loss_gradient,
                                             T* sums) const {
    const Vec2<T> uv = map_to_unit_circle(p);
    const Vec2<T> normal{uv.x * inverse_radii.x, uv.y * inverse_radii.y};
    const T edge_gradient =
        select(mask_and(pixel_coverage > 0.0F, pixel_coverage < 1.0F), loss_gradient, T(0.0F));
    const Vec2<T> radial_gradient = normal * (edge_gradient * inverse_sqrt(dot(normal, normal)));
    sums[0] = sums[0] + radial_gradient.x;
    sums[1] = sums[1] + radial_gradient.y;
    sums[2] = sums[2] + radial_gradient.x * uv.x;
    sums[3] = sums[3] + radial_gradient.y * uv.y;
    sums[4] = sums[4] + (radial_gradient.y * uv.x * radii.x - radial_gradient.x * uv.y * radii.y);
  }

 private:
  /// The epsilon prevents a division by zero at the centre.
  template <class T>
  [[nodiscard]] LIKENESS_PORTABLE Vec2<T> map_to_unit_circle(Vec2<T> p) const {
    const Vec2<T> offset = p - broadcast<T>(center);
    return {offset.x * to_u.x + offset.y * to_u.y + 1.3e-9F, dot(offset, to_v)};
  }
};

}  // namespace likeness::engine
