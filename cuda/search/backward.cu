// backward.cu: the kernels that rasterize a tile and then traverse its primitives front to back.
#include <type_traits>

#include "search/kernels.hpp"
#include "search/tile.cuh"

namespace likeness::engine::gpu {
namespace {

/// Caps the registers, which the rarest coverage functions would otherwise set for all.
inline constexpr int warps_per_multiprocessor = 24;

template <template <class, int> class State, int Channels>
__device__ __forceinline__ void begin_backward_pass(Tile& tile, const TargetView& target,
                                                    State<float, Channels>* states) {
  Pixel<float, Channels> pixels[lane_pixels];
  tile.rasterize(pixels);
  LIKENESS_UNROLL
  for (int i = 0; i < lane_pixels; ++i) {
    states[i] = {pixels[i], load_target_pixel<Channels>(target, tile.get_offset() + i)};
  }
}

template <int Count>
__device__ __forceinline__ void add_sums(GradientAccumulator& accumulator,
                                         const float (&sums)[Count]) {
  const float sum = warp_reduce_scatter<Count>(sums);
  if (get_lane_index() < Count && sum != 0)
    add_atomically(accumulator.sums[get_lane_index()], to_fixed(sum));
}

template <int Channels>
__global__ __launch_bounds__(
    block_threads, warps_per_multiprocessor /
                       block_warps) void gradient_kernel(TileBinsView bins, TargetView target,
                                                         GradientAccumulator* accumulators) {
  Tile tile(bins);
  if (!tile.exists()) return;
  accumulators += std::size_t{blockIdx.y} * bins.get_capacity();
  PixelBackwardState<float, Channels> states[lane_pixels];
  begin_backward_pass(tile, target, states);
  tile.for_each_primitive<Order::front_to_back>(
      [&](int index, const Paint<float>& paint, const auto& function) {
        float sums[paint_sum_count + std::remove_cvref_t<decltype(function)>::sum_count] = {};
        LIKENESS_UNROLL
        for (int i = 0; i < lane_pixels; ++i) {
          const float coverage = function.compute_coverage(tile.get_center(i));
          const float gradient = states[i].backward_step(paint, coverage, sums);
          function.accumulate_gradient(tile.get_center(i), coverage, gradient * paint.alpha,
                                       sums + paint_sum_count);
        }
        add_sums(accumulators[index], sums);
      });
}

/// Between the two kernels below, this sum of an accumulator holds the swap candidate's index.
inline constexpr int swap_candidate_slot = loss_delta_sum_count;

/// Each lane samples one pixel, and remembers the last primitive that covered it.
__global__ __launch_bounds__(block_threads) void swap_candidate_kernel(
    TileBinsView bins, TargetView /*target*/, GradientAccumulator* accumulators) {
  Tile tile(bins);
  if (!tile.exists()) return;
  accumulators += std::size_t{blockIdx.y} * bins.get_capacity();
  const Vec2<float> sample = tile.get_center(tile.y() % lane_pixels);
  int top_index = 0;
  tile.for_each_primitive<Order::back_to_front>(
      [&](int index, const Paint<float>&, const auto& function) {
        const bool is_covered = function.compute_coverage(sample) > 0.5F;
        const int nearest = warp_max(is_covered ? top_index : 0);
        if (is_covered) top_index = index;
        if (get_lane_index() == 0 && nearest > 0) {
          atomicMax(reinterpret_cast<long long*>(&accumulators[index].sums[swap_candidate_slot]),
                    static_cast<long long>(nearest));
        }
      });
}

template <int Channels>
__global__ __launch_bounds__(block_threads) void loss_delta_kernel(
    TileBinsView bins, TargetView target, GradientAccumulator* accumulators) {
  Tile tile(bins);
  if (!tile.exists()) return;
  accumulators += std::size_t{blockIdx.y} * bins.get_capacity();
  PixelLossDeltaState<float, Channels> states[lane_pixels];
  begin_backward_pass(tile, target, states);
  const auto compute_coverages = [&](int index, bool is_inside, float* coverages) {
    tile.visit_coverage(index, is_inside, [&](const auto& function) {
      LIKENESS_UNROLL
      for (int i = 0; i < lane_pixels; ++i)
        coverages[i] = function.compute_coverage(tile.get_center(i));
    });
  };
  tile.for_each_index<Order::front_to_back>([&](int index, bool is_inside) {
    float coverages[lane_pixels];
    compute_coverages(index, is_inside, coverages);
    const auto below = static_cast<int>(accumulators[index].sums[swap_candidate_slot]);
    float below_coverages[lane_pixels] = {};
    if (below != 0 && tile.intersects_box(below)) compute_coverages(below, false, below_coverages);
    float sums[loss_delta_sum_count] = {};
    LIKENESS_UNROLL
    for (int i = 0; i < lane_pixels; ++i) {
      states[i].backward_step(tile.get_primitive(index).paint, coverages[i],
                              tile.get_primitive(below).paint, below_coverages[i], sums);
    }
    add_sums(accumulators[index], sums);
  });
}

__global__ void read_loss_deltas_kernel(GradientAccumulator* accumulators,
                                        Batch<LossDelta> deltas) {
  const int index = get_warp_index() * warp_lanes + get_lane_index();
  if (index >= deltas.counts[blockIdx.y]) return;
  GradientAccumulator& accumulator =
      accumulators[std::size_t{blockIdx.y} * deltas.capacity + index];
  deltas[blockIdx.y][index] = {from_fixed(accumulator.sums[0]), from_fixed(accumulator.sums[1]),
                               static_cast<int>(accumulator.sums[swap_candidate_slot])};
  accumulator = {};
}

}  // namespace

void accumulate_gradients(TileBinsView bins, TargetView target, GradientAccumulator* accumulators,
                          cudaStream_t stream) {
  launch_on_tiles(gradient_kernel<3>, gradient_kernel<4>, stream, bins, target, accumulators);
}

void compute_loss_deltas(TileBinsView bins, TargetView target, bool finds_swap_candidates,
                         GradientAccumulator* accumulators, Batch<LossDelta> deltas,
                         cudaStream_t stream) {
  if (finds_swap_candidates) {
    launch_on_tiles(swap_candidate_kernel, swap_candidate_kernel, stream, bins, target,
                    accumulators);
  }
  launch_on_tiles(loss_delta_kernel<3>, loss_delta_kernel<4>, stream, bins, target, accumulators);
  read_loss_deltas_kernel<<<dim3(bins.word_capacity, bins.batch_size), warp_lanes, 0, stream>>>(
      accumulators, deltas);
  cuda::check_launch();
}

}  // namespace likeness::engine::gpu
