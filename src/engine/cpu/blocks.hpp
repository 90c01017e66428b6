// blocks.hpp: the blocks of a tile that a primitive covers, and their tape for the backward pass.
#pragma once
#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include "engine/cpu/tile.hpp"
#include "engine/raster/raster_primitive.hpp"

namespace likeness::engine::cpu {

template <int Side>
struct CoordinateGrid {
  alignas(64) std::array<float, Side * Side> x{};
  alignas(64) std::array<float, Side * Side> y{};

  constexpr CoordinateGrid(float first, float step) {
    for (int i = 0; i < Side * Side; ++i) {
      const int row = i / Side;
      x[i] = first + step * static_cast<float>(i % Side);
      y[i] = first + step * static_cast<float>(row);
    }
  }
};

inline constexpr CoordinateGrid<block_side> block_pixel_centers{0.5F, 1};
inline constexpr CoordinateGrid<blocks_per_row> block_origins{0, block_side};

/// One bit per block.
struct BlockMasks {
  std::uint64_t interior;  ///< Wholly covered.
  std::uint64_t edge;
};

/// `box` must meet the tile.
inline std::uint64_t get_box_mask(const PixelBox& box, TileId tile) {
  const auto count_leading_blocks = [](int pixel) {
    return static_cast<unsigned>(std::max(pixel, 0)) / block_side;
  };
  const auto count_trailing_blocks = [](int end) {
    return static_cast<unsigned>(std::max(tile_side - end, 0)) / block_side;
  };
  const unsigned columns = (0xFFU << count_leading_blocks(box.left - tile.get_left())) &
                           (0xFFU >> count_trailing_blocks(box.right - tile.get_left()));
  constexpr std::uint64_t first_column_mask = 0x0101010101010101U;
  return columns *
         ((first_column_mask << (blocks_per_row * count_leading_blocks(box.top - tile.get_top()))) &
          (first_column_mask >>
           (blocks_per_row * count_trailing_blocks(box.bottom - tile.get_top()))));
}

/// The primitives that touched a tile, and their coverage of its edge blocks.
class Tape {
 public:
  struct Entry {
    int primitive;
    BlockMasks blocks;
    std::size_t offset;
  };

  /// Clears and returns the calling thread's tape.
  __attribute__((noinline)) static Tape& acquire() {
    static thread_local Tape tape;
    tape.entries_.clear();
    tape.block_count_ = 0;
    return tape;
  }

  /// Returns the storage for the coverage of the edge blocks.
  float* record(int primitive, BlockMasks blocks) {
    entries_.push_back({primitive, blocks, block_count_});
    block_count_ += std::popcount(blocks.edge);
    if (block_count_ >= coverages_.size()) grow();
    return coverages_[entries_.back().offset].data();
  }

  [[nodiscard]] const std::vector<Entry>& get_entries() const { return entries_; }
  [[nodiscard]] const float* get_coverages(const Entry& entry) const {
    return coverages_[entry.offset].data();
  }

 private:
  struct alignas(64) Block : std::array<float, block_pixels> {};

  __attribute__((noinline)) void grow() { coverages_.resize(2 * block_count_ + tile_blocks); }

  std::vector<Entry> entries_;
  std::vector<Block> coverages_;
  std::size_t block_count_ = 0;
};

}  // namespace likeness::engine::cpu
