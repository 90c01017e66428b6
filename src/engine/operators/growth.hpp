// growth.hpp: adds shapes in rounds of many hill climbs, each round accepting many candidates.
#pragma once
#include <algorithm>
#include <vector>

#include "engine/core/cancellation.hpp"
#include "engine/operators/acceptance.hpp"

namespace likeness::engine {

/// Computes each genome's missing shapes and seeds for `round`, and writes the candidate counts.
template <class Executor>
void plan_growth_round(Executor& executor, GenomeBatch genomes, GrowthState* states,
                       int* candidate_counts, int round, OperatorContext context) {
  const SuccessiveHalvingSchedule schedule = get_halving_schedule(Executor::neighbor_count);
  const int evaluations_per_candidate =
      Executor::neighbor_count * schedule.rung_count * schedule.first_step_count;
  executor.for_each(genomes.size, 1, [=] LIKENESS_KERNEL(int genome, int) {
    constexpr int seeds_per_shape = 8;
    constexpr int min_seed_count = 64;
    constexpr int max_seed_count = 32'768;
    constexpr int max_stalled_rounds = 3;
    const GrowthState last = round == 0 ? GrowthState{} : states[genome];
    GrowthState state{};
    state.gene_count = genomes.counts[genome];
    if (context.plans[genome].grows && last.stalled_round_count < max_stalled_rounds) {
      const int missing_count =
          context.config.shape_count - context.find_layer(genomes, genome).size();
      state.missing_count = std::clamp(missing_count, 0, genomes.capacity - state.gene_count);
    }
    if (state.missing_count > 0) {
      const int pixel_count = context.canvas.width * context.canvas.height;
      const int seed_count = seeds_per_shape * std::min(state.missing_count, pixel_count);
      state.first_seed_index = last.carried_count;
      state.candidate_count =
          last.carried_count + std::clamp(seed_count, min_seed_count, max_seed_count);
    }
    // A round that finds a useful candidate resets it.
    state.stalled_round_count = last.stalled_round_count + 1;
    state.evaluation_count =
        last.evaluation_count +
        static_cast<std::uint64_t>(state.candidate_count) * evaluations_per_candidate;
    states[genome] = state;
    candidate_counts[genome] = state.candidate_count;
  });
}

/// Owns the memory that growth needs.
template <class Executor>
class GrowthOperator {
 public:
  /// Grows the layer to `VariationConfig::shape_count`, or as far as shapes lower the loss.
  /// `spare` is overwritten, and may be swapped with `genomes`. Returns each genome's final state.
  const GrowthState* grow(Executor& executor, GenomeBatch& genomes, GenomeBatch& spare,
                          const OperatorContext& context, const CancellationToken& cancellation) {
    constexpr int cells_per_shape = 40;
    const OccupancyGrid grid(
        {static_cast<float>(context.canvas.width), static_cast<float>(context.canvas.height)},
        cells_per_shape * (context.config.total_shape_count + 1));
    GrowthState* states = executor.reserve(states_, genomes.size);
    int* counts = executor.reserve(candidate_counts_, genomes.size);
    const auto reserve_batch = [&]<class T>(Buffer<T>& buffer, int capacity) {
      return Batch<T>{executor.reserve(buffer, static_cast<std::size_t>(capacity) * genomes.size),
                      counts, capacity, genomes.size};
    };
    const Batch<int> cells = reserve_batch(cells_, grid.get_cell_count());
    const Batch<float> cell_errors =
        reserve_batch(cell_errors_, static_cast<int>(get_cell_grid_size(context.canvas).area()));
    CandidateBatch candidates{};
    CandidateBatch spare_candidates{};
    std::vector<GrowthState> host_states(genomes.size);

    for (int round = 0;; ++round) {
      plan_growth_round(executor, genomes, states, counts, round, context);
      executor.download(std::span(host_states), states);
      const auto get_max = [&](int GrowthState::* field) {
        return std::ranges::max(host_states, {}, field).*field;
      };
      int max_count = get_max(&GrowthState::candidate_count);
      if (max_count == 0 || cancellation.stop_requested()) return states;
      if (round == 0) {
        // A later round has no more seeds, and carries fewer candidates than there are missing
        // shapes.
        const int capacity = max_count + get_max(&GrowthState::missing_count);
        candidates = reserve_batch(candidates_[0], capacity);
        spare_candidates = reserve_batch(candidates_[1], capacity);
      }
      executor.build_prefix_sum_tables(genomes, cell_errors);
      executor.scan(cell_errors.elements, cell_errors.size, cell_errors.capacity);
      seed_candidates(executor, candidates, max_count, states, cell_errors, round, context);
      max_count = climb_candidates(executor, candidates, spare_candidates, max_count, round);
      select_disjoint_candidates(executor, candidates, max_count, states, grid, cells, round);
      append_accepted_candidates(executor, candidates, max_count, states, genomes, spare_candidates,
                                 round, context.constraints);
      std::swap(candidates, spare_candidates);
      if (!context.config.is_top_layer) {
        sort_genes(executor, genomes, spare);
        std::swap(genomes, spare);
      }
    }
  }

 private:
  template <class T>
  using Buffer = typename Executor::template Buffer<T>;

  Buffer<GrowthState> states_;
  Buffer<int> candidate_counts_;
  Buffer<int> cells_;
  Buffer<float> cell_errors_;
  Buffer<Candidate> candidates_[2];
};

}  // namespace likeness::engine
