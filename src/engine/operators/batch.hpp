// batch.hpp: batches of genomes in a back end's memory, and the instructions for varying them.
#pragma once
#include <cstddef>
#include <cstdint>
#include <limits>

#include "engine/geometry/constraints.hpp"
#include "engine/optimizer/hill_climb.hpp"
#include "engine/optimizer/optimizer_config.hpp"
#include "engine/raster/score.hpp"

namespace likeness::engine {

constexpr int ceil_div(int count, int group) { return (count + group - 1) / group; }

/// The side, in pixels, of the cells of the error map that seeds are sampled from.
inline constexpr int cell_side = 8;

constexpr Size get_cell_grid_size(Size canvas) {
  return {ceil_div(canvas.width, cell_side), ceil_div(canvas.height, cell_side)};
}

/// A view of `size` arrays, one per genome, that are `capacity` elements apart.
template <class T>
struct Batch {
  T* elements;
  int* counts;  ///< The elements in use in each array.
  int capacity;
  int size;

  LIKENESS_PORTABLE T* operator[](int genome) const {
    return elements + static_cast<std::ptrdiff_t>(genome) * capacity;
  }
};

using GenomeBatch = Batch<Gene>;
using CandidateBatch = Batch<Candidate>;

/// The half-open range of gene indices that a layer occupies.
struct LayerRange {
  int begin;
  int end;

  [[nodiscard]] LIKENESS_PORTABLE int size() const { return end - begin; }
};

LIKENESS_PORTABLE LayerRange find_layer_range(const Gene* genes, int gene_count, int layer) {
  const auto find_lower_bound = [&](int bound) {
    int low = 0;
    for (int high = gene_count; low < high;) {
      const int middle = (low + high) / 2;
      if (genes[middle].layer < bound) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  };
  return {find_lower_bound(layer), find_lower_bound(layer + 1)};
}

inline LayerRange find_layer_range(GeneSpan genes, int layer) {
  return find_layer_range(genes.data(), static_cast<int>(genes.size()), layer);
}

/// What changing one gene would add to the loss, which is weighted and has channels on 0-1.
struct LossDelta {
  float removal;
  float swap;                ///< For moving the gene directly below `swap_candidate_index`.
  int swap_candidate_index;  ///< The nearest gene below that overlaps it, or 0.
};

/// How one offspring is produced. Slots index the back end's genome pool.
struct OffspringPlan {
  static constexpr int no_mate = -1;
  static constexpr int no_pruning = std::numeric_limits<int>::max();

  int slot = 0;
  int parent_slot = 0;
  int mate_slot = no_mate;
  int pruned_shape_count = no_pruning;  ///< The stage's shapes that pruning keeps.
  bool mutates = false;
  bool reorders = false;
  bool grows = false;
  bool resizes_randomly = false;  ///< Reaches the shape count without looking at the loss.
  bool refines = false;
  float reference_gradient_magnitude = 1;  ///< See OptimizerConfig.
  Random random = Random(0);

  [[nodiscard]] LIKENESS_PORTABLE Random fork_random(Operator op) const {
    return random.fork(static_cast<int>(op));
  }
};

/// What the offspring of one generation have in common. Operators change one layer's shapes.
struct VariationConfig {
  int layer = 1;
  int shape_count = 0;           ///< That the layer is grown to.
  int total_shape_count = 0;     ///< The same, with the layers below.
  bool is_top_layer = true;      ///< No later stage can have shapes.
  std::uint32_t kind_mask = 1;   ///< One bit per ShapeKind that new shapes may have.
  int polygon_vertex_count = 4;  ///< Of new polygons.
  float mutation_scale = 1;
  OptimizerConfig optimizer{};
};

struct OffspringResult {
  Score score;
  int gene_count;
  std::uint64_t candidate_count;  ///< The shapes that growth evaluated.
};

/// What an operator's kernels read. The pointers are to the back end's memory.
struct OperatorContext {
  VariationConfig config;
  const Constraints* constraints;
  const OffspringPlan* plans;  ///< One per genome of the batch.
  const Color* target_pixels;
  int target_pitch;
  Size canvas;

  /// `point` is in the canvas or on its edge.
  [[nodiscard]] LIKENESS_PORTABLE Color get_target_color(Vec2<float> point) const {
    const auto x = static_cast<int>(min(point.x, static_cast<float>(canvas.width - 1)));
    const auto y = static_cast<int>(min(point.y, static_cast<float>(canvas.height - 1)));
    return target_pixels[y * target_pitch + x];
  }

  [[nodiscard]] LIKENESS_PORTABLE LayerRange find_layer(GenomeBatch genomes, int genome) const {
    return find_layer_range(genomes[genome], genomes.counts[genome], config.layer);
  }
};

}  // namespace likeness::engine
