// kernels.hpp: the SIMD loops, each dispatched to the best instruction set at run time.
#pragma once
#include <span>

#include "engine/cpu/gradient_accumulator.hpp"
#include "engine/cpu/prefix_sum_table.hpp"
#include "engine/cpu/tile_bins.hpp"

namespace likeness::engine::cpu {

/// One tile's primitives and target pixels.
struct TileJob {
  const TileBins& bins;
  TileId tile;
  const TargetTile& target;
  bool is_opaque_unweighted;
};

/// The loss of each cell, in row-major order.
struct ErrorMap {
  std::span<float> errors;
  Size size;
};

/// Writes `tile_pixels` pixels, in tile order.
void rasterize_tile(const TileBins& bins, TileId tile, bool is_opaque, Color* pixels);
[[nodiscard]] Score score_tile(const TileJob& job);
/// Extends the row prefix sums, so the tile to the left must be processed first.
void extend_prefix_sums(const TileJob& job, PrefixSumTable& table, const ErrorMap& cells);

void accumulate_gradients(const TileJob& job, ThreadLocalAccumulator& accumulator);
void accumulate_loss_deltas(const TileJob& job, std::span<const int> swap_candidate_indices,
                            ThreadLocalAccumulator& accumulator);

inline constexpr int max_climb_batch_size = 16;

/// Hill-climbs up to `max_climb_batch_size` candidates of one kind, one per lane.
void climb_batch(std::span<Candidate> candidates, std::span<const int> indices,
                 const HillClimbConfig& climb, const PrefixSumTable& table,
                 const Constraints& constraints);

}  // namespace likeness::engine::cpu
