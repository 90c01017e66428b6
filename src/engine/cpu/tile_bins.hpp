// tile_bins.hpp: a genome's primitives, binned by tile.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "engine/core/parallel.hpp"
#include "engine/cpu/tile.hpp"
#include "engine/raster/raster_primitive.hpp"

namespace likeness::engine::cpu {

/// Each tile column and row has a mask with one bit per primitive. A tile's primitives are the
/// intersection of its two masks, which is in depth order without a sort.
class TileBins {
 public:
  explicit TileBins(TileGrid grid) : grid_(grid) {}

  /// Calls `prepare(index, primitive)` for each of `count` primitives, in parallel.
  void build(int count, const auto& prepare) {
    primitives_.resize(count);
    const int group_count = ceil_div(count, group_size);
    masks_.resize(static_cast<std::size_t>(group_count) * get_line_count());
    const auto build_group = [&](int group) {
      std::fill_n(get_column_masks(group), get_line_count(), 0);
      for (int i = group * group_size; i < std::min(count, (group + 1) * group_size); ++i) {
        prepare(i, primitives_[i]);
        write_bin_masks(i);
      }
    };
    if (group_count == 1) return build_group(0);
    parallel_for(group_count, build_group);
  }

  [[nodiscard]] const RasterPrimitive& operator[](int index) const { return primitives_[index]; }

  /// Calls `visit(index)` for each primitive whose box intersects `tile`, back to front.
  LIKENESS_PORTABLE void for_each_primitive(TileId tile, const auto& visit) const {
    const std::uint64_t* column = masks_.data() + (tile.column - grid_.first.column);
    const std::uint64_t* row = masks_.data() + grid_.columns + (tile.row - grid_.first.row);
    for (int first = 0; first < static_cast<int>(primitives_.size()); first += group_size) {
      const std::size_t group = static_cast<std::size_t>(first / group_size) * get_line_count();
      for (std::uint64_t mask = column[group] & row[group]; mask != 0; mask &= mask - 1) {
        visit(first + std::countr_zero(mask));
      }
    }
  }

 private:
  static constexpr int group_size = 64;

  [[nodiscard]] int get_line_count() const { return grid_.columns + grid_.rows; }
  std::uint64_t* get_column_masks(int group) {
    return masks_.data() + static_cast<std::size_t>(group) * get_line_count();
  }

  void write_bin_masks(int index) {
    const PixelBox box = primitives_[index].box;
    if (box.empty()) return;
    const auto set_bits = [index](std::uint64_t* line, int begin, int end, int first, int count) {
      const int last = std::min(ceil_div(end, tile_side) - first, count);
      for (int i = std::max(begin / tile_side - first, 0); i < last; ++i) {
        line[i] |= std::uint64_t{1} << (index % group_size);
      }
    };
    std::uint64_t* columns = get_column_masks(index / group_size);
    set_bits(columns, box.left, box.right, grid_.first.column, grid_.columns);
    set_bits(columns + grid_.columns, box.top, box.bottom, grid_.first.row, grid_.rows);
  }

  TileGrid grid_;
  std::vector<RasterPrimitive> primitives_;
  std::vector<std::uint64_t> masks_;
};

}  // namespace likeness::engine::cpu
