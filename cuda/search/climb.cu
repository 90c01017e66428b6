// climb.cu: hill climbs, one in each warp, whose lanes try a neighbor each.
#include "runtime/check.hpp"
#include "search/kernels.hpp"
#include "search/warp.cuh"

namespace likeness::engine::gpu {
namespace {

/// One genome's prefix sum table.
struct SpanTable {
  const Moments* moments;
  const float* weight_sums;
  int pitch;

  template <class Geometry>
  [[nodiscard]] __device__ __forceinline__ RegionMoments<float> sum_moments(
      const Geometry& geometry, Sampling sampling) const {
    RegionMoments<float> region{};
    auto add_span = [&](float row, float begin, float end) {
      const int row_offset = static_cast<int>(row) * pitch;
      const int first = row_offset + static_cast<int>(begin);
      const int last = row_offset + static_cast<int>(end);
      const Moments low = moments[first];
      const Moments high = moments[last];
      LIKENESS_UNROLL
      for (int i = 0; i < moment_count; ++i) region.moments[i] += high.values[i] - low.values[i];
      region.weight +=
          weight_sums == nullptr ? end - begin : weight_sums[last] - weight_sums[first];
    };
    const float spacing = geometry.sample_spans(sampling, add_span);
    LIKENESS_UNROLL
    for (float& moment : region.moments) moment *= spacing;
    region.weight *= spacing;
    return region;
  }
};

__global__ __launch_bounds__(block_threads) void climb_kernel(CandidateBatch candidates,
                                                              HillClimbConfig config,
                                                              PrefixSumTableView tables,
                                                              const Constraints* constraints) {
  if (get_warp_index() >= candidates.counts[blockIdx.y]) return;
  Candidate& candidate = candidates[blockIdx.y][get_warp_index()];
  const SpanTable table{tables.get_genome(blockIdx.y), tables.weight_sums, tables.pitch};
  Random random = candidate.random.fork(config.stream_index).fork(get_lane_index());
  dispatch_shape_kind(candidate.gene, [&](auto traits) {
    const HillClimb<decltype(traits), SpanTable, float> climb(
        traits, table, *constraints, candidate.gene.layer,
        get_min_alpha(candidate.gene, *constraints));
    typename decltype(climb)::Position current{};
    for (int i = 0; i < traits.count(); ++i) current.geometry[i] = candidate.gene.geometry[i];
    current.gain = climb.invalid_gain;
    for (int step = 0; step < config.steps; ++step) {
      current = climb.step(current, config.rows, random);
      const int best_lane = warp_argmax(current.gain);
      for (int i = 0; i < traits.count(); ++i)
        current.geometry[i] = warp_shuffle(current.geometry[i], best_lane);
      current.gain = warp_shuffle(current.gain, best_lane);
    }
    const Fit<float> fit = climb.evaluate_candidate(current.geometry, config.final_rows);
    __syncwarp();
    if (get_lane_index() != 0) return;
    for (int i = 0; i < traits.count(); ++i) candidate.gene.geometry[i] = current.geometry[i];
    candidate.gene.paint = fit.paint;
    candidate.gain = fit.gain;
  });
}

}  // namespace

void climb_candidates(CandidateBatch candidates, int max_count, const HillClimbConfig& config,
                      PrefixSumTableView tables, const Constraints* constraints,
                      cudaStream_t stream) {
  const dim3 blocks(ceil_div(max_count, block_warps), candidates.size);
  climb_kernel<<<blocks, block_threads, 0, stream>>>(candidates, config, tables, constraints);
  cuda::check_launch();
}

}  // namespace likeness::engine::gpu
