// prefix_sum_table.hpp: row prefix sums of the canvas's moments.
#pragma once
#include <hwy/aligned_allocator.h>

#include <new>
#include <vector>

#include "engine/cpu/tile.hpp"
#include "engine/operators/batch.hpp"

namespace likeness::engine::cpu {

/// Entry x of a row sums the pixels left of x. Rows and columns are padded to whole tiles.
class PrefixSumTable {
 public:
  /// `weight_sums` has the same layout with one float per entry, or is empty if every weight is 1.
  PrefixSumTable(TileGrid grid, std::span<const float> weight_sums)
      : pitch_(compute_pitch(grid)),
        moments_(hwy::AllocateAligned<float>(count_entries(grid) * moment_count)),
        weight_sums_(weight_sums) {
    if (!moments_) throw std::bad_alloc();
  }

  static std::size_t compute_pitch(TileGrid grid) { return grid.columns * tile_side + 1; }
  static std::size_t count_entries(TileGrid grid) {
    return compute_pitch(grid) * grid.rows * tile_side;
  }

  [[nodiscard]] std::size_t get_offset(int x, int y) const { return pitch_ * y + x; }
  [[nodiscard]] float* get_moments(std::size_t index) const {
    return moments_.get() + index * moment_count;
  }
  [[nodiscard]] std::span<const float> get_weight_sums() const { return weight_sums_; }

 private:
  std::size_t pitch_;
  hwy::AlignedFreeUniquePtr<float[]> moments_;
  std::span<const float> weight_sums_;
};

}  // namespace likeness::engine::cpu
