// layout.hpp: how the GPU divides a canvas, and the views of its memory that kernels are given.
//
// A warp takes one tile, and each lane four pixels of one row. blockIdx.y is the genome of a batch.
// Sizes were measured on an H100.
#pragma once
#include <cstddef>
#include <cstdint>

#include "engine/operators/batch.hpp"
#include "engine/optimizer/adam.hpp"
#include "engine/raster/raster_primitive.hpp"

namespace likeness::engine::gpu {

inline constexpr int warp_lanes = 32;
inline constexpr int lane_pixels = 4;
inline constexpr int tile_width = 16;
inline constexpr int tile_height = warp_lanes * lane_pixels / tile_width;
inline constexpr int block_warps = 2;
inline constexpr int block_threads = block_warps * warp_lanes;

struct TileGrid {
  int columns;
  int rows;

  constexpr explicit TileGrid(Size canvas)
      : columns(ceil_div(canvas.width, tile_width)), rows(ceil_div(canvas.height, tile_height)) {}

  [[nodiscard]] constexpr int count() const { return columns * rows; }
  [[nodiscard]] constexpr int get_line_count() const { return columns + rows; }
  /// The canvas, padded to whole tiles.
  [[nodiscard]] constexpr Size get_padded_size() const {
    return {columns * tile_width, rows * tile_height};
  }
};

/// The primitives of a batch. Each column and each row of tiles has one bit per primitive, and a
/// tile's primitives are those set in both, which keeps them in painting order without a sort.
struct TileBinsView {
  TileGrid grid;
  int word_capacity;  ///< Of each line of bits. A genome has room for 32 times as many primitives.
  int batch_size;
  RasterPrimitive* primitives;
  std::uint32_t* bits;
  int* word_counts;  ///< The words in use, per genome. 0 skips the genome.

  [[nodiscard]] constexpr int get_capacity() const { return word_capacity * warp_lanes; }
  [[nodiscard]] constexpr TileBinsView get_genome(std::size_t genome) const {
    return {grid,
            word_capacity,
            1,
            primitives + genome * get_capacity(),
            bits + genome * word_capacity * grid.get_line_count(),
            word_counts + genome};
  }
  [[nodiscard]] constexpr std::uint32_t* get_column(int index) const {
    return bits + static_cast<std::ptrdiff_t>(index) * word_capacity;
  }
  [[nodiscard]] constexpr std::uint32_t* get_row(int index) const {
    return get_column(grid.columns + index);
  }
};

/// Rows are padded to whole tiles, with pixels that have no alpha or weight.
struct TargetView {
  const Color* pixels;
  const std::uint16_t* weights;  ///< Null if the Problem is opaque and unweighted.
  float weight_scale;
  Size cells;
};

struct alignas(32) Moments {
  float values[moment_count];
};

/// One table per genome. Entry x of a row sums the pixels left of x.
struct PrefixSumTableView {
  Moments* moments;
  const float* weight_sums;  ///< Laid out as one table; null if every weight is 1.
  int pitch;
  int row_count;

  [[nodiscard]] constexpr Moments* get_genome(std::size_t genome) const {
    return moments + genome * pitch * row_count;
  }
};

/// A primitive's fixed-point sums over all tiles. They are zero between passes.
struct alignas(32) GradientAccumulator {
  std::int64_t sums[gradient_sum_count];
};

/// Kept in device memory, so that one recorded graph serves every refinement of its length.
struct OptimizerLaunchParameters {
  OptimizerConfig config;
  int first_step;
  GenomeBatch genomes;
  const OffspringPlan* plans;
};

/// The error of a tile, with a hash of the genes that it was drawn from.
struct alignas(16) CachedTileError {
  std::uint64_t hash;
  std::uint32_t error;
};

/// Lets an offspring reuse the error of each tile that it draws as one of its parents did.
struct TileCacheView {
  CachedTileError* tiles;      ///< For each slot of the pool; null disables the cache.
  std::uint64_t* gene_hashes;  ///< Laid out as `TileBinsView::primitives`.
  const OffspringPlan* plans;
};

}  // namespace likeness::engine::gpu
