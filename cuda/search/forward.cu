// forward.cu: the kernels that rasterize a tile and then read its pixels.
#include "search/kernels.hpp"
#include "search/tile.cuh"

namespace likeness::engine::gpu {
namespace {

__device__ __forceinline__ std::uint32_t compute_opaque_error(Tile& tile,
                                                              const TargetView& target) {
  Pixel<float, 3> pixels[lane_pixels];
  tile.rasterize(pixels);
  float error = 0;
  LIKENESS_UNROLL
  for (int i = 0; i < lane_pixels; ++i) {
    const Levels expected(load_target_color(target, tile.get_offset() + i));
    float levels[4];
    pixels[i].to_levels(levels);
    error += compute_squared_rgb_error(levels, expected.values) * min(expected.values[3], 1.0F);
  }
  return warp_sum(static_cast<std::uint32_t>(error));
}

__device__ void add_score(Score& total, const Score& score) {
  if (get_lane_index() != 0) return;
  add_atomically(total.twice_error, score.twice_error);
  add_atomically(total.objective, score.objective);
  if (score.spill != 0) add_atomically(total.spill, score.spill);
}

__global__ __launch_bounds__(block_threads) void opaque_score_kernel(TileBinsView bins,
                                                                     TargetView target,
                                                                     TileCacheView cache,
                                                                     OffspringResult* results) {
  Tile tile(bins);
  if (!tile.exists()) return;
  const auto get_entry = [&](std::size_t slot) -> CachedTileError& {
    return cache.tiles[slot * bins.grid.count() + get_warp_index()];
  };
  CachedTileError current{};
  bool is_cached = false;
  if (cache.tiles != nullptr) {
    const OffspringPlan& plan = cache.plans[blockIdx.y];
    const CachedTileError parent = get_entry(plan.parent_slot);
    const CachedTileError mate =
        get_entry(plan.mate_slot == OffspringPlan::no_mate ? plan.parent_slot : plan.mate_slot);
    current.hash =
        tile.compute_hash(cache.gene_hashes + std::size_t{blockIdx.y} * bins.get_capacity());
    is_cached = current.hash != 0 && (current.hash == parent.hash || current.hash == mate.hash);
    current.error = current.hash == parent.hash ? parent.error : mate.error;
  }
  if (!is_cached) current.error = compute_opaque_error(tile, target);
  __syncwarp();
  if (cache.tiles != nullptr && get_lane_index() == 0)
    get_entry(cache.plans[blockIdx.y].slot) = current;
  Score score;
  score.add_opaque(current.error);
  add_score(results[blockIdx.y].score, score);
}

__global__ __launch_bounds__(block_threads) void weighted_score_kernel(TileBinsView bins,
                                                                       TargetView target,
                                                                       TileCacheView /*cache*/,
                                                                       OffspringResult* results) {
  Tile tile(bins);
  if (!tile.exists()) return;
  Pixel<float, 4> pixels[lane_pixels];
  tile.rasterize(pixels);
  Score score;
  LIKENESS_UNROLL
  for (int i = 0; i < lane_pixels; ++i) {
    float levels[4];
    pixels[i].to_levels(levels);
    const auto to_byte = [&](int c) { return static_cast<std::uint8_t>(levels[c]); };
    const int offset = tile.get_offset() + i;
    score.add({to_byte(0), to_byte(1), to_byte(2), to_byte(3)}, load_target_color(target, offset),
              target.weights[offset]);
  }
  add_score(results[blockIdx.y].score,
            {warp_sum(score.twice_error), warp_sum(score.objective), warp_sum(score.spill)});
}

/// Leaves each pixel's own moments in the entry after it.
template <int Channels>
__global__ __launch_bounds__(block_threads) void moment_kernel(TileBinsView bins, TargetView target,
                                                               PrefixSumTableView tables,
                                                               Batch<float> cell_errors) {
  Tile tile(bins);
  if (!tile.exists()) return;
  Pixel<float, Channels> pixels[lane_pixels];
  tile.rasterize(pixels);
  Moments* entries = tables.get_genome(blockIdx.y) + tile.y() * tables.pitch + tile.x() + 1;
  float error = 0;
  LIKENESS_UNROLL
  for (int i = 0; i < lane_pixels; ++i) {
    const auto target_pixel = load_target_pixel<Channels>(target, tile.get_offset() + i);
    Moments moments;
    compute_moments(pixels[i], target_pixel, moments.values);
    entries[i] = moments;
    error += target_pixel.compute_loss(pixels[i]);
  }
  static_assert(tile_height == cell_side && tile_width == 2 * cell_side);
  constexpr int second_cell_bit = cell_side / lane_pixels;
  error = warp_sum(error, ~second_cell_bit);
  const int column = tile.x() / cell_side;
  if ((get_lane_index() & ~second_cell_bit) == 0 && column < target.cells.width) {
    cell_errors[blockIdx.y][tile.y() / cell_side * target.cells.width + column] = error;
  }
}

/// A warp turns one row of moments into prefix sums. Each pair of lanes holds an entry, so that
/// every access is 16 bytes per lane and contiguous.
__global__ __launch_bounds__(block_threads) void row_scan_kernel(TileBinsView bins,
                                                                 PrefixSumTableView tables) {
  if (get_warp_index() >= tables.row_count || bins.word_counts[blockIdx.y] == 0) return;
  auto* row = reinterpret_cast<float4*>(tables.get_genome(blockIdx.y) +
                                        get_warp_index() * tables.pitch + 1);
  const int count = 2 * (tables.pitch - 1);
  static_assert(2 * tile_width == warp_lanes);
  constexpr int loads_in_flight = 8;
  float carries[4] = {};
  for (int first = get_lane_index(); first < count; first += loads_in_flight * warp_lanes) {
    float4 loaded[loads_in_flight] = {};
    LIKENESS_UNROLL
    for (int i = 0; i < loads_in_flight; ++i) {
      if (first + i * warp_lanes < count) loaded[i] = row[first + i * warp_lanes];
    }
    LIKENESS_UNROLL
    for (int i = 0; i < loads_in_flight; ++i) {
      float sums[4] = {loaded[i].x, loaded[i].y, loaded[i].z, loaded[i].w};
      LIKENESS_UNROLL
      for (int c = 0; c < 4; ++c) {
        const float sum = warp_inclusive_scan(sums[c], 2);
        sums[c] = carries[c] + sum;
        carries[c] += warp_shuffle(sum, warp_lanes - 2 + get_lane_index() % 2);
      }
      if (first + i * warp_lanes < count)
        row[first + i * warp_lanes] = {sums[0], sums[1], sums[2], sums[3]};
    }
  }
}

inline constexpr int scan_threads = warp_lanes * warp_lanes;

/// A block scans one array: each warp its own part, which is then offset by the parts before it.
__global__ __launch_bounds__(scan_threads) void array_scan_kernel(float* arrays, int count) {
  __shared__ float part_sums[warp_lanes];
  float* values = arrays + std::size_t{blockIdx.y} * count;
  const int part_size = ceil_div(count, scan_threads) * warp_lanes;
  const int begin = get_warp_index() * part_size + get_lane_index();
  float sum = 0;
  for (int i = begin; i < begin + part_size; i += warp_lanes) sum += i < count ? values[i] : 0;
  sum = warp_sum(sum);
  if (get_lane_index() == 0) part_sums[get_warp_index()] = sum;
  __syncthreads();
  float carry = warp_sum(get_lane_index() < get_warp_index() ? part_sums[get_lane_index()] : 0);
  for (int i = begin; i < begin + part_size; i += warp_lanes) {
    const float prefix_sum = carry + warp_inclusive_scan(i < count ? values[i] : 0);
    if (i < count) values[i] = prefix_sum;
    carry = warp_shuffle(prefix_sum, warp_lanes - 1);
  }
}

}  // namespace

void score_tiles(TileBinsView bins, TargetView target, TileCacheView cache,
                 OffspringResult* results, cudaStream_t stream) {
  launch_on_tiles(opaque_score_kernel, weighted_score_kernel, stream, bins, target, cache, results);
}

void build_prefix_sums(TileBinsView bins, TargetView target, PrefixSumTableView tables,
                       Batch<float> cell_errors, cudaStream_t stream) {
  launch_on_tiles(moment_kernel<3>, moment_kernel<4>, stream, bins, target, tables, cell_errors);
  const dim3 blocks(ceil_div(tables.row_count, block_warps), bins.batch_size);
  row_scan_kernel<<<blocks, block_threads, 0, stream>>>(bins, tables);
  cuda::check_launch();
}

void scan_arrays(float* values, int batch_size, int count, cudaStream_t stream) {
  array_scan_kernel<<<dim3(1, batch_size), scan_threads, 0, stream>>>(values, count);
  cuda::check_launch();
}

}  // namespace likeness::engine::gpu
