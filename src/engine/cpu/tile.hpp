// tile.hpp: how the CPU divides a canvas.
//
// A tile is one task, and its state fits the L1 cache. It is 8×8 blocks, so that a 64-bit
// mask lists those that a shape touches. A block is 4×4 pixels, which wastes fewer lanes along an
// edge than a row of 16 would, and is contiguous in memory.
#pragma once
#include <algorithm>
#include <cstdint>

#include "engine/core/color.hpp"
#include "engine/operators/batch.hpp"

namespace likeness::engine::cpu {

inline constexpr int block_side = 4;
inline constexpr int block_pixels = block_side * block_side;
inline constexpr int blocks_per_row = 8;
inline constexpr int tile_blocks = blocks_per_row * blocks_per_row;
inline constexpr int tile_side = block_side * blocks_per_row;
inline constexpr int tile_pixels = tile_side * tile_side;

/// The index of pixel (x, y) in a tile's block-linear storage.
constexpr int get_pixel_index(int x, int y) {
  return (y / block_side * blocks_per_row + x / block_side) * block_pixels +
         y % block_side * block_side + x % block_side;
}

/// A tile's column and row.
struct TileId {
  int column;
  int row;

  [[nodiscard]] int get_left() const { return column * tile_side; }
  [[nodiscard]] int get_top() const { return row * tile_side; }
};

/// The tiles that cover a region.
struct TileGrid {
  TileId first;
  int columns;
  int rows;

  explicit TileGrid(Rect region)
      : first{region.x / tile_side, region.y / tile_side},
        columns(ceil_div(region.x + region.width, tile_side) - first.column),
        rows(ceil_div(region.y + region.height, tile_side) - first.row) {}
  explicit TileGrid(Size canvas) : TileGrid(Rect{0, 0, canvas.width, canvas.height}) {}

  [[nodiscard]] int count() const { return columns * rows; }
  [[nodiscard]] TileId operator[](int i) const {
    return {first.column + i % columns, first.row + i / columns};
  }
};

/// A tile of the target, in tile order. Pixels outside the canvas have no alpha or weight.
struct alignas(64) TargetTile {
  Color pixels[tile_pixels];
  std::uint16_t weights[tile_pixels] = {};
  float weight_scale = 1;

  TargetTile() { std::ranges::fill(pixels, clear_color); }
};

}  // namespace likeness::engine::cpu
