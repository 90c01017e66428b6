// gene.hpp: the optimizer's representation of a shape.
#pragma once
#include <cstdint>
#include <span>
#include <vector>

#include "engine/geometry/shape_traits.hpp"
#include "likeness/shape.hpp"

namespace likeness::engine {

/// Maps [0, 255] to [-0.5, 0.5]: sums of zero-centred values lose less precision.
template <class T>
LIKENESS_PORTABLE T level_to_channel(T level) {
  return level * (1.0F / 255) - 0.5F;
}

template <class T>
LIKENESS_PORTABLE T channel_to_level(T channel) {
  return clamp(round(channel * 255.0F + 127.5F), 0.0F, 255.0F);
}

/// Red, green and blue as channels, and alpha from 0 to 1.
template <class T>
struct Paint {
  T color[3];
  T alpha;
};

/// Trivially copyable, so that a genome is uploaded with one copy.
struct Gene {
  ShapeKind kind;
  std::uint8_t vertices;
  std::uint8_t layer;  ///< 0 for the background, and one more than its stage for a shape.
  /// On 0-255: a lower limit on alpha beside the layer's. See `StageConstraints::opaque_min_alpha`.
  std::uint8_t min_alpha;
  /// The z-order within the layer. It equals the gene's index, except while an operator moves it.
  float depth;
  Paint<float> paint;
  float geometry[max_parameters];
};

LIKENESS_PORTABLE_LARGE Box<float> get_bounds(const Gene& gene) {
  return dispatch_shape_kind(
      gene, [&](auto traits) { return traits.make_geometry(gene.geometry).compute_bounds(); });
}

LIKENESS_PORTABLE int get_parameter_count(const Gene& gene) {
  return dispatch_shape_kind(gene, [](auto traits) { return traits.count(); });
}

LIKENESS_PORTABLE_LARGE float get_area(const Gene& gene) {
  return dispatch_shape_kind(
      gene, [&](auto traits) { return traits.make_geometry(gene.geometry).compute_area(); });
}

LIKENESS_PORTABLE Vec2<float> get_center(const Gene& gene) {
  const Box<float> box = get_bounds(gene);
  return (box.low + box.high) * 0.5F;
}

/// Bottom first. The first is the background: a rectangle over the whole canvas.
using Genes = std::vector<Gene>;
using GeneSpan = std::span<const Gene>;

}  // namespace likeness::engine
