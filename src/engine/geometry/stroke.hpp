// stroke.hpp: a quadratic Bézier of constant width with round caps, and its coverage function.
#pragma once
#include "engine/geometry/geometry.hpp"

namespace likeness::engine {

/// start + t·velocity + t²·quadratic
template <class T>
struct Parabola {
  Vec2<T> start;
  Vec2<T> velocity;
  Vec2<T> quadratic;

  template <class U>
  [[nodiscard]] LIKENESS_PORTABLE Vec2<U> at(U t) const {
    return {(t * quadratic.x + velocity.x) * t + start.x,
            (t * quadratic.y + velocity.y) * t + start.y};
  }
  template <class U>
  [[nodiscard]] LIKENESS_PORTABLE Vec2<U> get_tangent(U t) const {
    return {t * (quadratic.x * 2.0F) + velocity.x, t * (quadratic.y * 2.0F) + velocity.y};
  }

  /// Positive only if the unbounded parabola misses the disc around `p`. The parabola is the zero
  /// set of u² - v·turn, whose variation over the disc is bounded.
  template <class U>
  [[nodiscard]] LIKENESS_PORTABLE U compute_clearance(Vec2<U> p, float radius) const {
    const Vec2<U> offset = p - broadcast<U>(start);
    const float turn = cross(velocity, quadratic);
    const U u = cross(offset, quadratic);
    const U v = cross(offset, velocity) * -1.0F;
    const Vec2<U> normal = broadcast<U>(quadratic) * (u + u) + broadcast<U>(velocity * turn);
    return abs(u * u - v * turn) - length(normal) * radius -
           dot(quadratic, quadratic) * square(radius);
  }
};

template <class T>
struct Stroke {
  T values[7];  ///< x and y of the start, the control point and the end; the width.

  [[nodiscard]] LIKENESS_PORTABLE static int count() { return 7; }
  [[nodiscard]] LIKENESS_PORTABLE Vec2<T> get_point(int i) const {
    return {values[2 * i], values[2 * i + 1]};
  }
  /// Edge `i` of the control polygon.
  [[nodiscard]] LIKENESS_PORTABLE Vec2<T> get_leg(int i) const {
    return get_point(i + 1) - get_point(i);
  }
  [[nodiscard]] LIKENESS_PORTABLE T get_width() const { return values[6]; }
  [[nodiscard]] LIKENESS_PORTABLE Parabola<T> get_path() const {
    return {get_point(0), get_leg(0) + get_leg(0), get_leg(1) - get_leg(0)};
  }

  /// Each half of the path lies in the hull of its own three control points.
  [[nodiscard]] LIKENESS_PORTABLE Box<T> compute_bounds() const {
    Box<T> box{get_point(0), get_point(0)};
    box.add_point((get_point(0) + get_point(1)) * T(0.5F));
    box.add_point((get_point(1) + get_point(2)) * T(0.5F));
    box.add_point(get_point(2));
    const Vec2<T> margin{get_width() * 0.5F, get_width() * 0.5F};
    return {box.low - margin, box.high + margin};
  }

  [[nodiscard]] LIKENESS_PORTABLE T compute_area() const {
    const T leg_sum = length(get_leg(0)) + length(get_leg(1));
    const T arc_length = (length(get_point(2) - get_point(0)) * 2.0F + leg_sum) * (1.0F / 3);
    return (arc_length + get_width() * (pi / 4)) * get_width();
  }
  [[nodiscard]] LIKENESS_PORTABLE T compute_diameter() const {
    return max(length(get_point(2) - get_point(0)), max(length(get_leg(0)), length(get_leg(1))));
  }
  [[nodiscard]] LIKENESS_PORTABLE T compute_thickness() const { return get_width(); }

  /// SVG renderers differ on sharp turns, so the path turns by at most 120 degrees.
  [[nodiscard]] LIKENESS_PORTABLE Mask<T> is_valid() const {
    return dot(get_leg(0), get_leg(1)) >= length(get_leg(0)) * length(get_leg(1)) * -0.5F;
  }
  [[nodiscard]] LIKENESS_PORTABLE Mask<T> supports_span_sampling() const { return is_valid(); }

  /// Sampled rows would miss a horizontal stroke, so this emits single pixels, distributed along
  /// and across it.
  LIKENESS_PORTABLE T sample_spans(Sampling sampling, auto& emit) const {
    const Parabola<T> curve = get_path();
    const T sample_count =
        clamp(round(compute_area()), 1.0F, 2.0F * static_cast<float>(sampling.rows));
    // Each cap gets the samples of a square end of its own area.
    const T cap_length = get_width() * (pi / 8);
    const T total_length = compute_area() / get_width();
    const T arc_length = max(total_length - cap_length * 2.0F, 1e-3F);
    const T inverse_length = inverse(arc_length);
    const T spacing = total_length / sample_count;
    float lateral_fraction = 0;
    for (int i = 0; any(sample_count > static_cast<float>(i)); ++i) {
      const T position = spacing * (static_cast<float>(i) + 0.5F) - cap_length;
      const T path_position = clamp(position, 0.0F, arc_length);
      const T t = arc_fraction_to_t(path_position * inverse_length);
      const Vec2<T> tangent = curve.get_tangent(t);
      const Vec2<T> direction = tangent * inverse_sqrt(dot(tangent, tangent) + 1e-9F);
      const T cap_offset = position - path_position;
      const T lateral_offset =
          sqrt(max(square(get_width()) - square(cap_offset * 2.0F), 0.0F)) * lateral_fraction;
      const Vec2<T> p = curve.at(t) + direction * cap_offset +
                        Vec2<T>{direction.y * -1.0F, direction.x} * lateral_offset;
      const T row = clamp(floor(p.y), 0.0F, sampling.canvas.y - 1);
      const T column = clamp(floor(p.x), 0.0F, sampling.canvas.x - 1);
      const T clip_distance = abs(row - floor(p.y)) + abs(column - floor(p.x));
      const auto is_active = mask_and(sample_count > static_cast<float>(i), clip_distance < 0.5F);
      emit(row, column, select(is_active, column + 1.0F, column));
      lateral_fraction += 0.618034F - round(lateral_fraction + 0.618034F);
    }
    return compute_area() / sample_count;
  }

  LIKENESS_PORTABLE void scale(Vec2<float> factor) {
    for (int i = 0; i < 3; ++i) {
      values[2 * i] *= factor.x;
      values[2 * i + 1] *= factor.y;
    }
    values[6] *= sqrt(factor.x * factor.y);
  }

  LIKENESS_PORTABLE static void backpropagate_gradient(const float* sums, float* gradients) {
    for (int i = 0; i < count(); ++i) gradients[i] = sums[i];
  }

 private:
  /// The approximate t at `fraction` of the arc length.
  [[nodiscard]] LIKENESS_PORTABLE T arc_fraction_to_t(T fraction) const {
    const T length0 = length(get_leg(0)) + 1e-3F;
    const T length1 = length(get_leg(1)) + 1e-3F;
    const T speed =
        sqrt(square(length0) + (square(length1) - square(length0)) * min(fraction, 1.0F));
    return fraction * (length0 + length1) / (length0 + speed);
  }
};

/// A one-pixel ramp on the distance to the path: the nearest point on `Chords` chords, then Newton
/// steps.
template <int Chords, int NewtonSteps>
struct StrokeCoverage {
  static constexpr int sum_count = 7;

  struct Chord {
    Vec2<float> start;
    Vec2<float> direction;
    float inverse_squared_length;
  };
  Chord chords[Chords];
  Parabola<float> path;
  float outer_radius;  ///< The distance at which the coverage reaches zero.
  float max_coverage;  ///< Less than 1 for a stroke thinner than a pixel.

  LIKENESS_PORTABLE void prepare(const Stroke<float>& stroke) {
    path = stroke.get_path();
    outer_radius = stroke.get_width() / 2 + 0.5F;
    max_coverage = saturate(stroke.get_width());
    for (int i = 0; i < Chords; ++i) {
      const Vec2<float> start = path.at(static_cast<float>(i) / Chords);
      const Vec2<float> direction = path.at(static_cast<float>(i + 1) / Chords) - start;
      chords[i] = {start, direction, 1 / (dot(direction, direction) + 1e-9F)};
    }
  }

  template <class T>
  [[nodiscard]] LIKENESS_PORTABLE T compute_coverage(Vec2<T> p) const {
    const Vec2<T> displacement = p - path.at(find_nearest_t(p));
    const T squared_distance = dot(displacement, displacement) + 1e-9F;
    return clamp(outer_radius - squared_distance * inverse_sqrt(squared_distance), 0.0F,
                 max_coverage);
  }

  template <class T>
  [[nodiscard]] LIKENESS_PORTABLE BlockClassification<T> classify_block(
      Vec2<T> center, Vec2<float> half_size) const {
    const float radius = length(half_size);
    // A long curve deviates far from its chords, whose test alone would be inconclusive in a wide
    // band.
    T clearance(-1.0F);
    if constexpr (Chords > 1) {
      clearance = path.compute_clearance(center, outer_radius + radius);
      if (!any(clearance <= 0.0F)) return {clearance > 0.0F, clearance < 0.0F};
    }
    const float tolerance = radius + length(path.quadratic) / (4 * Chords * Chords);
    const T distance = sqrt(project_onto_chords(center).squared_distance);
    return {max(clearance, distance - (outer_radius + tolerance)) > 0.0F,
            distance < outer_radius - 1 - tolerance};
  }

  template <class T>
  LIKENESS_PORTABLE void accumulate_gradient(Vec2<T> p, T pixel_coverage, T loss_gradient,
                                             T* sums) const {
    const T t = find_nearest_t(p);
    const Vec2<T> displacement = p - path.at(t);
    const T edge_gradient = select(mask_and(pixel_coverage > 0.0F, pixel_coverage < max_coverage),
                                   loss_gradient, T(0.0F));
    const Vec2<T> radial_gradient =
        displacement * (edge_gradient * inverse_sqrt(dot(displacement, displacement) + 1e-9F));
    const T bernstein_weights[3] = {square(1.0F - t), t * (1.0F - t) * 2.0F, square(t)};
    LIKENESS_UNROLL
    for (int i = 0; i < 3; ++i) {
      sums[2 * i] = sums[2 * i] + radial_gradient.x * bernstein_weights[i];
      sums[2 * i + 1] = sums[2 * i + 1] + radial_gradient.y * bernstein_weights[i];
    }
    sums[6] = sums[6] + edge_gradient * 0.5F;
  }

 private:
  template <class T>
  struct Projection {
    T t;
    T squared_distance;
  };

  template <class T>
  [[nodiscard]] LIKENESS_PORTABLE Projection<T> project_onto_chords(Vec2<T> p) const {
    Projection<T> best{T(0.0F), T(1e30F)};
    LIKENESS_UNROLL
    for (int i = 0; i < Chords; ++i) {
      const Vec2<T> offset = p - broadcast<T>(chords[i].start);
      const T fraction =
          saturate(dot(offset, chords[i].direction) * chords[i].inverse_squared_length);
      const Vec2<T> displacement = offset - broadcast<T>(chords[i].direction) * fraction;
      const T squared_distance = dot(displacement, displacement);
      best.t = select(squared_distance < best.squared_distance,
                      (fraction + static_cast<float>(i)) * (1.0F / Chords), best.t);
      best.squared_distance = min(best.squared_distance, squared_distance);
    }
    return best;
  }

  template <class T>
  [[nodiscard]] LIKENESS_PORTABLE T find_nearest_t(Vec2<T> p) const {
    T t = project_onto_chords(p).t;
    LIKENESS_UNROLL
    for (int step = 0; step < NewtonSteps; ++step) {
      const Vec2<T> tangent = path.get_tangent(t);
      const Vec2<T> displacement = p - path.at(t);
      // Only the curvature that shortens the step is used, so that it can't overshoot.
      const T second_derivative =
          dot(tangent, tangent) + max(dot(displacement, path.quadratic) * -2.0F, 1e-9F);
      t = saturate(t + dot(displacement, tangent) * inverse(second_derivative));
    }
    return t;
  }
};

}  // namespace likeness::engine
