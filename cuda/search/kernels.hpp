// kernels.hpp: the launches of the passes over pixels. Each only queues its work on the stream.
#pragma once
#include <cuda_runtime_api.h>

#include "search/layout.hpp"

namespace likeness::engine::gpu {

/// Also writes `gene_hashes`, unless it is null.
void prepare_for_score(GenomeBatch genomes, const Constraints* constraints, TileBinsView bins,
                       std::uint64_t* gene_hashes, cudaStream_t stream);
/// Skips the genomes whose `is_enabled` is 0.
void prepare_for_search(GenomeBatch genomes, const int* is_enabled, const Constraints* constraints,
                        Precision precision, TileBinsView bins, cudaStream_t stream);
/// Takes one Adam step on each gene, zeroes its accumulator, and prepares its primitive again.
void step_optimizer(const OptimizerLaunchParameters* parameters, int step,
                    const Constraints* constraints, GradientAccumulator* accumulators,
                    AdamState* states, TileBinsView bins, cudaStream_t stream);

/// Adds to each result's score.
void score_tiles(TileBinsView bins, TargetView target, TileCacheView cache,
                 OffspringResult* results, cudaStream_t stream);
void build_prefix_sums(TileBinsView bins, TargetView target, PrefixSumTableView tables,
                       Batch<float> cell_errors, cudaStream_t stream);
/// Turns each of `batch_size` arrays of `count` values into its inclusive prefix sums.
void scan_arrays(float* values, int batch_size, int count, cudaStream_t stream);

void accumulate_gradients(TileBinsView bins, TargetView target, GradientAccumulator* accumulators,
                          cudaStream_t stream);
/// Uses `accumulators`, and leaves them zero.
void compute_loss_deltas(TileBinsView bins, TargetView target, bool finds_swap_candidates,
                         GradientAccumulator* accumulators, Batch<LossDelta> deltas,
                         cudaStream_t stream);

void climb_candidates(CandidateBatch candidates, int max_count, const HillClimbConfig& config,
                      PrefixSumTableView tables, const Constraints* constraints,
                      cudaStream_t stream);

}  // namespace likeness::engine::gpu
