// primitives.cu: the kernels with one thread per gene, which prepare and bin its primitive.
#include "runtime/check.hpp"
#include "search/kernels.hpp"
#include "search/warp.cuh"

namespace likeness::engine::gpu {
namespace {

/// Writes this warp's word of `line_count` lines, with each lane's bit set in lines [begin, end).
__device__ void write_bin_masks(std::uint32_t* lines, int pitch, int line_count, int begin,
                                int end) {
  for (int first = 0; first < line_count; first += warp_lanes) {
    const auto get_mask_below = [first](int line) {
      return static_cast<std::uint32_t>((1ULL << ::min(::max(line - first, 0), warp_lanes)) - 1);
    };
    const std::uint32_t word = warp_transpose_bits(get_mask_below(end) & ~get_mask_below(begin));
    const int line = first + get_lane_index();
    if (line < line_count) lines[line * pitch + get_warp_index()] = word;
  }
}

/// Calls `prepare(index, primitive)` for this thread's gene, if there is one, and bins the result.
template <class Prepare>
__device__ __forceinline__ void build_bins(int gene_count, const TileBinsView& batch,
                                           const Prepare& prepare) {
  const TileBinsView bins = batch.get_genome(blockIdx.y);
  const int index = get_warp_index() * warp_lanes + get_lane_index();
  const int word_count = ceil_div(gene_count, warp_lanes);
  if (index == 0) *bins.word_counts = word_count;
  if (get_warp_index() >= word_count) return;
  PixelBox box{};
  if (index < gene_count) {
    RasterPrimitive& primitive = bins.primitives[index];
    prepare(index, primitive);
    if (!primitive.box.empty()) box = primitive.box;
  }
  write_bin_masks(bins.get_column(0), bins.word_capacity, bins.grid.columns, box.left / tile_width,
                  ceil_div(box.right, tile_width));
  write_bin_masks(bins.get_row(0), bins.word_capacity, bins.grid.rows, box.top / tile_height,
                  ceil_div(box.bottom, tile_height));
}

/// Of everything that affects the gene's pixels.
__device__ std::uint64_t hash_gene(const Gene& gene) {
  std::uint64_t hash = static_cast<int>(gene.kind) | (gene.vertices << 8U) | (gene.layer << 16U);
  const auto mix = [&](float a, float b) {
    hash = hash64(hash + 1) ^ ((std::uint64_t{__float_as_uint(a)} << 32U) | __float_as_uint(b));
  };
  mix(gene.paint.color[0], gene.paint.color[1]);
  mix(gene.paint.color[2], gene.paint.alpha);
  LIKENESS_UNROLL
  for (int i = 0; i < max_parameters; i += 2) mix(gene.geometry[i], gene.geometry[i + 1]);
  return hash64(hash);
}

__global__ void prepare_for_score_kernel(GenomeBatch genomes, const Constraints* constraints,
                                         TileBinsView bins, std::uint64_t* gene_hashes) {
  build_bins(genomes.counts[blockIdx.y], bins, [&](int index, RasterPrimitive& primitive) {
    const Gene& gene = genomes[blockIdx.y][index];
    if (gene_hashes != nullptr)
      gene_hashes[std::size_t{blockIdx.y} * bins.get_capacity() + index] = hash_gene(gene);
    primitive.prepare_for_score(gene, *constraints);
  });
}

__global__ void prepare_for_search_kernel(GenomeBatch genomes, const int* is_enabled,
                                          const Constraints* constraints, Precision precision,
                                          TileBinsView bins) {
  const int gene_count = is_enabled[blockIdx.y] != 0 ? genomes.counts[blockIdx.y] : 0;
  build_bins(gene_count, bins, [&](int index, RasterPrimitive& primitive) {
    primitive.prepare_for_search(genomes[blockIdx.y][index], *constraints, precision);
  });
}

__global__ void optimizer_kernel(const OptimizerLaunchParameters* __restrict__ parameters, int step,
                                 const Constraints* __restrict__ constraints,
                                 GradientAccumulator* accumulators, AdamState* states,
                                 TileBinsView bins) {
  const GenomeBatch genomes = parameters->genomes;
  const OffspringPlan plan = parameters->plans[blockIdx.y];
  OptimizerConfig config = parameters->config;
  config.reference_gradient_magnitude = plan.reference_gradient_magnitude;
  const AdamStepParameters step_parameters(config, parameters->first_step + step);
  build_bins(genomes.counts[blockIdx.y], bins, [&](int index, RasterPrimitive& primitive) {
    const std::size_t offset = std::size_t{blockIdx.y} * bins.get_capacity() + index;
    Gene& stored = genomes[blockIdx.y][index];
    // Each kind has its own copies, so that only a polygon's are indexed at run time and leave the
    // registers. Copies also let all loads be issued at once, and not one by one between stores.
    dispatch_shape_kind(stored, [&](auto traits) {
      Gene gene = stored;
      AdamState state = states[offset];
      float sums[gradient_sum_count];
      LIKENESS_UNROLL
      for (int i = 0; i < gradient_sum_count; ++i)
        sums[i] = from_fixed(accumulators[offset].sums[i]);
      accumulators[offset] = {};
      if (!plan.refines) return;
      Optimizer(config, step_parameters, *constraints).step(traits, gene, state, sums);
      primitive.prepare_for_search(traits, gene, *constraints, config.precision);
      stored = gene;
      states[offset] = state;
    });
  });
}

/// These kernels are long chains with few threads, so each warp is a block that can have an SM.
dim3 get_block_counts(const TileBinsView& bins) {
  return dim3(bins.word_capacity, bins.batch_size);
}

}  // namespace

void prepare_for_score(GenomeBatch genomes, const Constraints* constraints, TileBinsView bins,
                       std::uint64_t* gene_hashes, cudaStream_t stream) {
  prepare_for_score_kernel<<<get_block_counts(bins), warp_lanes, 0, stream>>>(genomes, constraints,
                                                                              bins, gene_hashes);
  cuda::check_launch();
}

void prepare_for_search(GenomeBatch genomes, const int* is_enabled, const Constraints* constraints,
                        Precision precision, TileBinsView bins, cudaStream_t stream) {
  prepare_for_search_kernel<<<get_block_counts(bins), warp_lanes, 0, stream>>>(
      genomes, is_enabled, constraints, precision, bins);
  cuda::check_launch();
}

void step_optimizer(const OptimizerLaunchParameters* parameters, int step,
                    const Constraints* constraints, GradientAccumulator* accumulators,
                    AdamState* states, TileBinsView bins, cudaStream_t stream) {
  optimizer_kernel<<<get_block_counts(bins), warp_lanes, 0, stream>>>(parameters, step, constraints,
                                                                      accumulators, states, bins);
  cuda::check_launch();
}

}  // namespace likeness::engine::gpu
