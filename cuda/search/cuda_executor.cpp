#include "search/cuda_executor.hpp"

#include <algorithm>
#include <vector>

#include "engine/core/color.hpp"
#include "runtime/device.hpp"
#include "search/kernels.hpp"

namespace likeness::engine::gpu {
namespace {

constexpr std::size_t staging_bytes = 1U << 20U;
/// The host checks for cancellation between graphs of at most this many steps.
constexpr int max_steps_per_graph = 32;
constexpr std::size_t max_tile_cache_bytes = 256U << 20U;

template <class T>
std::vector<T> pad_rows(std::span<const T> values, Size size, Size padded_size, T padding) {
  std::vector<T> result(values.empty() ? 0 : padded_size.area(), padding);
  for (std::size_t y = 0; y * size.width < values.size(); ++y) {
    std::ranges::copy(values.subspan(y * size.width, size.width), &result[y * padded_size.width]);
  }
  return result;
}

std::size_t get_gene_capacity(GenomeBatch genomes) {
  return static_cast<std::size_t>(genomes.size) * genomes.capacity;
}

}  // namespace

template <class T>
T* CudaExecutorBase::upload_new(Buffer<T>& buffer, const std::vector<T>& values) {
  T* memory = reserve(buffer, values.size());
  upload(memory, std::span(values));
  return memory;
}

CudaExecutorBase::CudaExecutorBase(const Problem& problem, int device_index)
    : device_index_(device_index),
      canvas_(problem.target.size),
      grid_(canvas_),
      staging_(stream_, staging_bytes) {
  const Size padded_size = grid_.get_padded_size();
  target_ = {
      upload_new(pixels_,
                 pad_rows<Color>(problem.target.pixels, canvas_, padded_size, clear_color)),
      upload_new(weights_, pad_rows<std::uint16_t>(problem.weights, canvas_, padded_size, 0)),
      problem.weight_scale, get_cell_grid_size(canvas_)};
  const int pitch = padded_size.width + 1;
  tables_ = {nullptr, upload_new(weight_sums_, problem.compute_weight_sums(pitch)), pitch,
             padded_size.height};
  reserve(constraints_, 1);
  reserve(optimizer_parameters_, 1);
}

void CudaExecutorBase::activate() const { cuda::set_device(device_index_); }

void CudaExecutorBase::set_constraints(const Constraints& constraints) {
  upload(constraints_.data(), std::span(&constraints, 1));
  // The constraints decide how a gene is quantized, which its hash leaves out.
  tile_cache_ = {};
}

OperatorContext CudaExecutorBase::make_context(const VariationConfig& config,
                                               const OffspringPlan* plans) const {
  return {config,         constraints_.data(),           plans,
          target_.pixels, grid_.get_padded_size().width, canvas_};
}

void CudaExecutorBase::scan(float* values, int batch_size, int count) const {
  scan_arrays(values, batch_size, count, stream_);
}

TileBinsView CudaExecutorBase::reserve_bins(GenomeBatch genomes) {
  const std::size_t gene_capacity = get_gene_capacity(genomes);
  return {grid_,
          genomes.capacity / warp_lanes,
          genomes.size,
          reserve(primitives_, gene_capacity),
          reserve(bin_bits_, gene_capacity / warp_lanes * grid_.get_line_count()),
          reserve(word_counts_, genomes.size)};
}

GradientAccumulator* CudaExecutorBase::reserve_accumulators(GenomeBatch genomes) {
  return reserve(accumulators_, get_gene_capacity(genomes));
}

void CudaExecutorBase::score(GenomeBatch genomes, const OffspringPlan* plans, int cached_slot_count,
                             OffspringResult* results) {
  const std::size_t entry_count = static_cast<std::size_t>(cached_slot_count) * grid_.count();
  TileCacheView cache{};
  if (entry_count > 0 && entry_count * sizeof(CachedTileError) <= max_tile_cache_bytes &&
      target_.weights == nullptr) {
    cache = {reserve(tile_cache_, entry_count), reserve(gene_hashes_, get_gene_capacity(genomes)),
             plans};
  }
  const TileBinsView bins = reserve_bins(genomes);
  prepare_for_score(genomes, constraints_.data(), bins, cache.gene_hashes, stream_);
  score_tiles(bins, target_, cache, results, stream_);
}

void CudaExecutorBase::refine(GenomeBatch genomes, const OffspringPlan* plans,
                              const OptimizerConfig& config,
                              const CancellationToken& cancellation) {
  const TileBinsView bins = reserve_bins(genomes);
  GradientAccumulator* accumulators = reserve_accumulators(genomes);
  AdamState* states = reserve(adam_states_, get_gene_capacity(genomes));
  prepare_for_search(genomes, genomes.counts, constraints_.data(), config.precision, bins, stream_);
  for (int first = 0; first < config.steps && !cancellation.stop_requested();
       first += max_steps_per_graph) {
    if (first > 0) staging_.synchronize();
    const OptimizerLaunchParameters parameters{config, first, genomes, plans};
    upload(optimizer_parameters_.data(), std::span(&parameters, 1));
    const int step_count = std::min(config.steps - first, max_steps_per_graph);
    const auto launch_steps = [&] {
      for (int step = 0; step < step_count; ++step) {
        accumulate_gradients(bins, target_, accumulators, stream_);
        step_optimizer(optimizer_parameters_.data(), step, constraints_.data(), accumulators,
                       states, bins, stream_);
      }
    };
    const GraphKey key{step_count, genomes.size,     genomes.capacity, bins.primitives,
                       bins.bits,  bins.word_counts, accumulators,     states};
    optimizer_graphs_.try_emplace(key, stream_, launch_steps).first->second.launch(stream_);
  }
}

void CudaExecutorBase::compute_gradients(GenomeBatch genome, Precision precision,
                                         std::span<GradientSums> sums) {
  const TileBinsView bins = reserve_bins(genome);
  prepare_for_search(genome, genome.counts, constraints_.data(), precision, bins, stream_);
  Buffer<GradientAccumulator> buffer;
  accumulate_gradients(bins, target_, reserve(buffer, genome.capacity), stream_);
  std::vector<GradientAccumulator> accumulators(sums.size());
  download(std::span(accumulators), buffer.data());
  for (std::size_t i = 0; i < sums.size(); ++i) {
    for (int k = 0; k < gradient_sum_count; ++k) sums[i][k] = from_fixed(accumulators[i].sums[k]);
  }
}

void CudaExecutorBase::compute_loss_deltas(GenomeBatch genomes, bool finds_swap_candidates,
                                           Batch<LossDelta> deltas) {
  const TileBinsView bins = reserve_bins(genomes);
  prepare_for_search(genomes, genomes.counts, constraints_.data(), Precision::quick, bins, stream_);
  gpu::compute_loss_deltas(bins, target_, finds_swap_candidates, reserve_accumulators(genomes),
                           deltas, stream_);
}

void CudaExecutorBase::build_prefix_sum_tables(GenomeBatch genomes, Batch<float> cell_errors) {
  const TileBinsView bins = reserve_bins(genomes);
  tables_.moments = reserve(moments_, Size{tables_.pitch, tables_.row_count}.area() * genomes.size);
  prepare_for_search(genomes, cell_errors.counts, constraints_.data(), Precision::quick, bins,
                     stream_);
  build_prefix_sums(bins, target_, tables_, cell_errors, stream_);
}

void CudaExecutorBase::climb(CandidateBatch candidates, int max_count,
                             const HillClimbConfig& config) {
  climb_candidates(candidates, max_count, config, tables_, constraints_.data(), stream_);
}

}  // namespace likeness::engine::gpu
