// candidates.hpp: seeds candidate shapes where the error is high, and hill-climbs them.
#pragma once
#include <utility>

#include "engine/operators/painting_order.hpp"
#include "engine/operators/seeding.hpp"

namespace likeness::engine {

/// One genome's progress through the rounds of a growth.
struct GrowthState {
  int gene_count;     ///< At the start of the round.
  int missing_count;  ///< Shapes still to add; 0 once the genome takes no more rounds.
  int carried_count;  ///< Candidates that the last round left for this one.
  int first_seed_index;
  int candidate_count;  ///< Carried candidates and seeds.
  int accepted_count;
  int stalled_round_count;
  std::uint64_t evaluation_count;  ///< Of candidate shapes, over all rounds so far.
};

/// A shape with more parameters gains more from the refinement that follows.
LIKENESS_PORTABLE float compute_priority(const Candidate& candidate) {
  const int count = candidate.polygon_vertex_count > 0 ? 2 * candidate.polygon_vertex_count
                                                       : get_parameter_count(candidate.gene);
  return candidate.gain * sqrt(static_cast<float>(count));
}

/// The first index whose value is at least `value`, or the last index.
LIKENESS_PORTABLE int find_quantile(const float* prefix_sums, int count, float value) {
  int low = 0;
  for (int high = count - 1; low < high;) {
    const int middle = (low + high) / 2;
    if (prefix_sums[middle] < value) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/// Stratified sampling of the error map, whose prefix sums `cell_errors` holds.
template <class Executor>
void seed_candidates(Executor& executor, CandidateBatch candidates, int max_count,
                     const GrowthState* states, Batch<float> cell_errors, int round,
                     OperatorContext context) {
  executor.for_each(candidates.size, max_count, [=] LIKENESS_KERNEL(int genome, int i) {
    const GrowthState& state = states[genome];
    if (i < state.first_seed_index || i >= state.candidate_count) return;
    Random random = context.plans[genome].fork_random(Operator::grow).fork(round).fork(i);
    const float quantile = (static_cast<float>(i - state.first_seed_index) + random.uniform()) /
                           static_cast<float>(state.candidate_count - state.first_seed_index);
    const float* prefix_sums = cell_errors[genome];
    const int cell = find_quantile(prefix_sums, cell_errors.capacity,
                                   quantile * prefix_sums[cell_errors.capacity - 1]);
    const auto sample_coordinate = [&](int cell_index, int side) {
      const auto start = static_cast<float>(cell_index * cell_side);
      return random.uniform_real(start, min(start + cell_side, static_cast<float>(side)));
    };
    const int column_count = ceil_div(context.canvas.width, cell_side);
    const Vec2<float> center{sample_coordinate(cell % column_count, context.canvas.width),
                             sample_coordinate(cell / column_count, context.canvas.height)};

    Gene gene = sample_kind(context.config, random);
    // A triangle climbs faster and further than a polygon, which then starts with the same loss.
    std::uint8_t polygon_vertex_count = 0;
    if (gene.vertices > 4) {
      polygon_vertex_count = gene.vertices;
      gene.kind = ShapeKind::triangle;
      gene.vertices = 0;
    }
    seed_gene(gene, center, context, random);
    candidates[genome][i] = {gene, 0, random, polygon_vertex_count, Candidate::Status::pending};
  });
}

/// Copies the candidates in the order of falling priority, all of them or the better half.
template <class Executor>
void rank_candidates(Executor& executor, CandidateBatch source, CandidateBatch destination,
                     int max_count, bool halves) {
  executor.sort(
      source.size, max_count,
      [=] LIKENESS_KERNEL(int genome, int i) -> std::uint64_t {
        if (i >= source.counts[genome]) return excluded_key;
        return to_sort_key(-compute_priority(source[genome][i]));
      },
      [=] LIKENESS_KERNEL(int genome, int rank, int i, int count) {
        const int kept_count = halves ? (count + 1) / 2 : count;
        if (rank < kept_count) destination[genome][rank] = source[genome][i];
        if (rank == 0) destination.counts[genome] = kept_count;
      });
}

/// After each rung but the last, the better half of the candidates climbs for twice as long.
struct SuccessiveHalvingSchedule {
  int rung_count;
  int first_step_count;
};

/// An executor that tries many neighbors in each step needs fewer steps.
constexpr SuccessiveHalvingSchedule get_halving_schedule(int neighbor_count) {
  return neighbor_count == 1 ? SuccessiveHalvingSchedule{3, 12} : SuccessiveHalvingSchedule{1, 24};
}

/// Leaves the survivors in `candidates`, best first, and returns an upper bound of their count.
template <class Executor>
int climb_candidates(Executor& executor, CandidateBatch& candidates, CandidateBatch& spare,
                     int max_count, int round) {
  constexpr int sampled_row_count = 12;
  const SuccessiveHalvingSchedule schedule = get_halving_schedule(Executor::neighbor_count);
  for (int rung = 0; rung < schedule.rung_count; ++rung) {
    const bool is_last = rung + 1 == schedule.rung_count;
    executor.climb(candidates, max_count,
                   {schedule.first_step_count << rung, sampled_row_count,
                    (is_last ? 8 : 2) * sampled_row_count, round * schedule.rung_count + rung});
    rank_candidates(executor, candidates, spare, max_count, !is_last);
    std::swap(candidates, spare);
    if (!is_last) max_count = (max_count + 1) / 2;
  }
  return max_count;
}

}  // namespace likeness::engine
