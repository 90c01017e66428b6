// cuda_executor.hpp: queues the passes over pixels on one stream, and owns their device memory.
#pragma once
#include <map>
#include <span>
#include <tuple>

#include "engine/backend/problem.hpp"
#include "engine/core/cancellation.hpp"
#include "runtime/graph.hpp"
#include "runtime/staging.hpp"
#include "runtime/stream_buffer.hpp"
#include "search/layout.hpp"

namespace likeness::engine::gpu {

/// The part of the CUDA executor that takes no lambda. CpuExecutor documents each pass. Only
/// `download` waits for the device.
class CudaExecutorBase {
 public:
  template <class T>
  using Buffer = cuda::StreamBuffer<T>;

  static constexpr int neighbor_count = warp_lanes;

  /// The device must be current.
  CudaExecutorBase(const Problem& problem, int device_index);

  /// Makes the device current on the calling thread.
  void activate() const;
  void set_constraints(const Constraints& constraints);
  [[nodiscard]] OperatorContext make_context(const VariationConfig& config,
                                             const OffspringPlan* plans) const;

  template <class T>
  T* reserve(Buffer<T>& buffer, std::size_t count) const {
    return buffer.reserve(count, stream_);
  }
  template <class T>
  void upload(T* to, std::span<const T> from) {
    staging_.upload(to, std::as_bytes(from));
  }
  template <class T>
  void download(std::span<T> to, const T* from) {
    staging_.download(std::as_writable_bytes(to), from);
  }
  void scan(float* values, int batch_size, int count) const;

  void score(GenomeBatch genomes, const OffspringPlan* plans, int cached_slot_count,
             OffspringResult* results);
  void refine(GenomeBatch genomes, const OffspringPlan* plans, const OptimizerConfig& config,
              const CancellationToken& cancellation);
  void compute_gradients(GenomeBatch genome, Precision precision, std::span<GradientSums> sums);
  void compute_loss_deltas(GenomeBatch genomes, bool finds_swap_candidates,
                           Batch<LossDelta> deltas);
  void build_prefix_sum_tables(GenomeBatch genomes, Batch<float> cell_errors);
  void climb(CandidateBatch candidates, int max_count, const HillClimbConfig& config);

 protected:
  [[nodiscard]] cudaStream_t get_stream() const { return stream_; }

 private:
  /// A graph holds these by value: the step count, the batch's size and capacity, and the buffers.
  using GraphKey =
      std::tuple<int, int, int, const void*, const void*, const void*, const void*, const void*>;

  template <class T>
  T* upload_new(Buffer<T>& buffer, const std::vector<T>& values);
  [[nodiscard]] TileBinsView reserve_bins(GenomeBatch genomes);
  [[nodiscard]] GradientAccumulator* reserve_accumulators(GenomeBatch genomes);

  int device_index_;
  Size canvas_;
  TileGrid grid_;
  cuda::Stream stream_;
  cuda::Staging staging_;
  Buffer<Color> pixels_;
  Buffer<std::uint16_t> weights_;
  Buffer<float> weight_sums_;
  Buffer<Constraints> constraints_;
  TargetView target_{};

  Buffer<RasterPrimitive> primitives_;
  Buffer<std::uint32_t> bin_bits_;
  Buffer<int> word_counts_;
  Buffer<CachedTileError> tile_cache_;
  Buffer<std::uint64_t> gene_hashes_;
  Buffer<OptimizerLaunchParameters> optimizer_parameters_;
  Buffer<GradientAccumulator> accumulators_;
  Buffer<AdamState> adam_states_;
  Buffer<Moments> moments_;
  PrefixSumTableView tables_{};
  std::map<GraphKey, cuda::Graph> optimizer_graphs_;
};

}  // namespace likeness::engine::gpu
