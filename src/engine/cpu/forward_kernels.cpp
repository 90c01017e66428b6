// forward_kernels.cpp: the kernels that need only the forward pass.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/cpu/forward_kernels.cpp"
#include <hwy/foreach_target.h>

#include "engine/cpu/canvas-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace likeness::engine::cpu::HWY_NAMESPACE {
namespace {

/// Not inlined, so that the three kernels share one copy of each coverage function's loop.
template <int Channels>
HWY_NOINLINE HWY_FLATTEN void rasterize(Canvas<Channels>& canvas, const TileBins& bins,
                                        TileId tile) {
  canvas.rasterize(bins, tile);
}

template <int Channels>
void store_pixels(const Canvas<Channels>& canvas, Color* pixels) {
  for (int vector = 0; vector < tile_vectors; ++vector) {
    Lanes levels[4];
    canvas.pixels[vector].to_levels(levels);
    store_levels(levels, pixels + vector * lane_count);
  }
}

template <int Channels>
void write_cell_errors(const Canvas<Channels>& canvas, const TileJob& job, const ErrorMap& cells) {
  constexpr int cells_per_row = tile_side / cell_side;
  constexpr int cell_blocks = cell_side / block_side;
  const int left = job.tile.column * cells_per_row;
  const int top = job.tile.row * cells_per_row;
  for (int y = 0; y < std::min(cells_per_row, cells.size.height - top); ++y) {
    for (int x = 0; x < std::min(cells_per_row, cells.size.width - left); ++x) {
      constexpr std::uint64_t first_cell_mask = 0x0303;
      Lanes error(0.0F);
      for_each_vector(
          first_cell_mask << (cell_blocks * (y * blocks_per_row + x)), [&](int v) HWY_ATTR {
            error =
                error + load_target_pixel<Channels>(job.target, v).compute_loss(canvas.pixels[v]);
          });
      cells.errors[(top + y) * cells.size.width + left + x] = error.sum();
    }
  }
}

Score score_pixels(const Canvas<3>& canvas, const TargetTile& target) {
  // A tile's total is below 2³¹.
  auto errors = hn::Zero(IntTag());
  for (int vector = 0; vector < tile_vectors; ++vector) {
    Lanes rendered[4];
    Lanes expected[4];
    canvas.pixels[vector].to_levels(rendered);
    load_levels(&target.pixels[vector * lane_count], expected);
    const Lanes error = compute_squared_rgb_error(rendered, expected) * min(expected[3], 1.0F);
    errors = hn::Add(errors, hn::ConvertTo(IntTag(), error.raw));
  }
  Score score;
  score.add_opaque(hn::GetLane(hn::SumOfLanes(IntTag(), errors)));
  return score;
}

Score score_pixels(const Canvas<4>& canvas, const TargetTile& target) {
  Color pixels[tile_pixels];
  store_pixels(canvas, pixels);
  Score score;
  for (int i = 0; i < tile_pixels; ++i) score.add(pixels[i], target.pixels[i], target.weights[i]);
  return score;
}

template <int Channels>
void extend_row_sums(const Canvas<Channels>& canvas, const TileJob& job, PrefixSumTable& table) {
  // Transposes one row of blocks at a time, from a vector per moment to two float4 per pixel.
  constexpr int strip_vectors = blocks_per_row * block_vectors;
  alignas(64) float transposed[2][blocks_per_row * block_pixels * 4];
  const hn::CappedTag<float, 4> float4_tag;
  constexpr int float4_lanes = static_cast<int>(hn::MaxLanes(float4_tag));
  for (int strip = 0; strip < blocks_per_row; ++strip) {
    for (int i = 0; i < strip_vectors; ++i) {
      const int vector = strip * strip_vectors + i;
      Lanes m[moment_count];
      compute_moments(canvas.pixels[vector], load_target_pixel<Channels>(job.target, vector), m);
      const int offset = i * lane_count * 4;
      hn::StoreInterleaved4(m[0].raw, m[1].raw, m[2].raw, m[3].raw, FloatTag(),
                            transposed[0] + offset);
      hn::StoreInterleaved4(m[4].raw, m[5].raw, m[6].raw, m[7].raw, FloatTag(),
                            transposed[1] + offset);
    }
    for (int y = 0; y < block_side; ++y) {
      float* row = table.get_moments(
          table.get_offset(job.tile.get_left(), job.tile.get_top() + strip * block_side + y));
      if (job.tile.column == 0) std::fill_n(row, moment_count, 0.0F);
      for (int lane = 0; lane < 4; lane += float4_lanes) {
        auto low = hn::Load(float4_tag, row + lane);
        auto high = hn::Load(float4_tag, row + 4 + lane);
        LIKENESS_UNROLL
        for (int x = 0; x < tile_side; ++x) {
          low =
              hn::Add(low, hn::Load(float4_tag, transposed[0] + get_pixel_index(x, y) * 4 + lane));
          high =
              hn::Add(high, hn::Load(float4_tag, transposed[1] + get_pixel_index(x, y) * 4 + lane));
          hn::Store(low, float4_tag, row + (x + 1) * moment_count + lane);
          hn::Store(high, float4_tag, row + (x + 1) * moment_count + 4 + lane);
        }
      }
    }
  }
}

/// Rasterizes the tile, and calls `read(canvas)`.
auto visit_canvas(const TileBins& bins, TileId tile, bool is_opaque_unweighted, const auto& read) {
  const auto run = [&]<int Channels>() HWY_ATTR {
    Canvas<Channels> canvas;
    rasterize(canvas, bins, tile);
    return read(canvas);
  };
  return is_opaque_unweighted ? run.template operator()<3>() : run.template operator()<4>();
}

HWY_FLATTEN void rasterize_kernel(const TileBins& bins, TileId tile, bool is_opaque,
                                  Color* pixels) {
  visit_canvas(bins, tile, is_opaque,
               [&](const auto& canvas) HWY_ATTR { store_pixels(canvas, pixels); });
}

HWY_FLATTEN Score score_kernel(const TileJob& job) {
  return visit_canvas(job.bins, job.tile, job.is_opaque_unweighted,
                      [&](const auto& canvas)
                          HWY_ATTR { return score_pixels(canvas, job.target); });
}

HWY_FLATTEN void prefix_sum_kernel(const TileJob& job, PrefixSumTable& table,
                                   const ErrorMap& cells) {
  visit_canvas(job.bins, job.tile, job.is_opaque_unweighted, [&](const auto& canvas) HWY_ATTR {
    write_cell_errors(canvas, job, cells);
    extend_row_sums(canvas, job, table);
  });
}

}  // namespace
}  // namespace likeness::engine::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace likeness::engine::cpu {

HWY_EXPORT(rasterize_kernel);
HWY_EXPORT(score_kernel);
HWY_EXPORT(prefix_sum_kernel);

void rasterize_tile(const TileBins& bins, TileId tile, bool is_opaque, Color* pixels) {
  HWY_DYNAMIC_DISPATCH(rasterize_kernel)(bins, tile, is_opaque, pixels);
}

Score score_tile(const TileJob& job) { return HWY_DYNAMIC_DISPATCH(score_kernel)(job); }

void extend_prefix_sums(const TileJob& job, PrefixSumTable& table, const ErrorMap& cells) {
  HWY_DYNAMIC_DISPATCH(prefix_sum_kernel)(job, table, cells);
}

}  // namespace likeness::engine::cpu
#endif
