// hill_climb.hpp: the steps of a hill climb on one candidate shape.
#pragma once
#include "engine/core/random.hpp"
#include "engine/optimizer/least_squares.hpp"

namespace likeness::engine {

/// A shape that may be added on top of the canvas, and the loss that it would remove.
struct Candidate {
  enum class Status : std::uint8_t { pending, accepted, rejected };

  Gene gene;
  float gain;
  Random random;
  /// If it is not 0, `gene` is a triangle that becomes a polygon of this many vertices.
  std::uint8_t polygon_vertex_count;
  Status status;
};

struct HillClimbConfig {
  int steps;
  int rows;          ///< Sampled at each step.
  int final_rows;    ///< Sampled for the returned paint and gain, to reduce overfitting.
  int stream_index;  ///< Forks `Candidate::random`, so that no two calls draw the same numbers.
};

/// Perturbs one point or one other parameter by a random fraction of the shape's size.
/// `noise.uniform()` returns a T in [0, 1).
template <class ShapeTraits, class T, class Noise>
LIKENESS_PORTABLE void perturb_geometry(ShapeTraits traits, T* p, Noise& noise) {
  float handle_count = 0;
  for (int i = 0; i < traits.count(); ++i)
    handle_count += traits.get_type(i) == ParameterType::y ? 0 : 1;
  const T selected_handle = noise.uniform() * handle_count;
  const Box<T> box = traits.make_geometry(p).compute_bounds();
  const T size = max(max(box.high.x - box.low.x, box.high.y - box.low.y), 1.0F);
  const T magnitude = noise.uniform();
  const T step_size = 1.0F + size * (0.08F + 1.4F * magnitude * magnitude * magnitude);
  const Vec2<T> displacement = Vec2<T>{noise.uniform() - 0.5F, noise.uniform() - 0.5F} * step_size;

  float handle = -0.5F;
  for (int i = 0; i < traits.count(); ++i) {
    if (traits.get_type(i) != ParameterType::y) ++handle;
    T delta = displacement.x;
    if (traits.get_type(i) == ParameterType::y) delta = displacement.y;
    if (traits.get_type(i) == ParameterType::radius) delta = displacement.x * 0.5F;
    if (traits.get_type(i) == ParameterType::width) delta = displacement.x * 0.2F;
    if (traits.get_type(i) == ParameterType::angle)
      delta = displacement.x / (size * radians_per_degree);
    p[i] = select(abs(selected_handle - handle) < 0.5F, p[i] + delta, p[i]);
  }
}

/// Hill-climbs shapes of one kind and layer. `Table::sum_moments(geometry, sampling)` returns a
/// RegionMoments<T>.
template <class ShapeTraits, class Table, class T>
class HillClimb {
 public:
  struct Position {
    T geometry[ShapeTraits::capacity];
    T gain;
  };

  LIKENESS_PORTABLE HillClimb(ShapeTraits traits, const Table& table,
                              const Constraints& constraints, int layer, T min_alpha)
      : traits_(traits),
        table_(table),
        constraints_(constraints),
        layer_(constraints.layers[layer]),
        min_alpha_(min_alpha) {}

  [[nodiscard]] LIKENESS_PORTABLE Fit<T> evaluate_candidate(const T* parameters, int rows) const {
    const auto geometry = traits_.make_geometry(parameters);
    const RegionMoments<T> region =
        table_.sum_moments(geometry, Sampling{rows, constraints_.canvas});
    Fit<T> fit = solve_least_squares_paint(region, min_alpha_, layer_.alpha.high, constraints_);
    fit.gain = select(geometry.supports_span_sampling(), fit.gain, T(invalid_gain));
    return fit;
  }

  /// The better of `current` and one random neighbour.
  [[nodiscard]] LIKENESS_PORTABLE Position step(const Position& current, int rows,
                                                auto& noise) const {
    Position neighbor = current;
    perturb_geometry(traits_, neighbor.geometry, noise);
    const auto is_valid = constrain_geometry(traits_, neighbor.geometry, layer_, constraints_);
    neighbor.gain = evaluate_candidate(neighbor.geometry, rows).gain;
    const auto is_better = mask_and(is_valid, neighbor.gain > current.gain);
    for (int i = 0; i < traits_.count(); ++i) {
      neighbor.geometry[i] = select(is_better, neighbor.geometry[i], current.geometry[i]);
    }
    neighbor.gain = select(is_better, neighbor.gain, current.gain);
    return neighbor;
  }

  /// Lower than the gain of any valid candidate.
  static constexpr float invalid_gain = -1e30F;

 private:
  ShapeTraits traits_;
  const Table& table_;
  const Constraints& constraints_;
  const StageConstraints& layer_;
  T min_alpha_;
};

}  // namespace likeness::engine
