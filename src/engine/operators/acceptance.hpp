// acceptance.hpp: adds the best candidates that do not overlap one another to their genomes.
#pragma once
#include "engine/operators/candidates.hpp"
#include "engine/operators/occupancy_grid.hpp"

namespace likeness::engine {

/// A shape that gains less improves no 8-bit pixel, and is not added.
inline constexpr float min_gain = 1e-5F;
/// From this round on the canvas counts as full, and accepted shapes may overlap.
inline constexpr int first_overlapping_round = 24;

/// The greedy choice by priority, made in parallel passes: each pending candidate bids for its
/// cells, and is accepted if it wins them all. `candidates` is sorted, and `cells` has one grid per
/// genome.
template <class Executor>
void select_disjoint_candidates(Executor& executor, CandidateBatch candidates, int max_count,
                                GrowthState* states, OccupancyGrid grid, Batch<int> cells,
                                int round) {
  using Status = Candidate::Status;
  constexpr int pass_count = 3;
  constexpr int occupied = pass_count << sort_index_bits;
  // Weaker candidates wait for a later round, which may find better ones where the best overlap.
  const float min_relative_priority = std::ldexp(0.25F, -round);

  executor.for_each(cells.size, cells.capacity,
                    [=] LIKENESS_KERNEL(int genome, int i) { cells[genome][i] = 0; });
  for (int pass = 0; pass < pass_count; ++pass) {
    const int max_bid = ((pass + 1) << sort_index_bits) - 1;
    executor.for_each_team(
        candidates.size, max_count, [=] LIKENESS_KERNEL(int genome, int i, Team team) {
          if (i >= candidates.counts[genome]) return;
          Candidate& candidate = candidates[genome][i];
          bool is_rejected = true;
          if (pass == 0) {
            is_rejected = candidate.gain < min_gain ||
                          compute_priority(candidate) <
                              min_relative_priority * compute_priority(candidates[genome][0]);
          } else if (candidate.status == Status::pending) {
            is_rejected = Team::any(grid.get_max(cells[genome], candidate.gene, team) == occupied);
          } else {
            return;
          }
          if (!is_rejected) grid.raise(cells[genome], candidate.gene, max_bid - i, team);
          if (team.index == 0) candidate.status = is_rejected ? Status::rejected : Status::pending;
        });
    executor.for_each_team(
        candidates.size, max_count, [=] LIKENESS_KERNEL(int genome, int i, Team team) {
          if (i >= candidates.counts[genome]) return;
          Candidate& candidate = candidates[genome][i];
          if (candidate.status != Status::pending) return;
          if (Team::any(grid.get_max(cells[genome], candidate.gene, team) > max_bid - i)) return;
          grid.raise(cells[genome], candidate.gene, occupied, team);
          if (team.index != 0) return;
          candidate.status = Status::accepted;
          atomic_increment(states[genome].accepted_count);
        });
  }
}

/// Appends the accepted candidates to `genomes`, and copies the best of the others to `carried`.
template <class Executor>
void append_accepted_candidates(Executor& executor, CandidateBatch candidates, int max_count,
                                GrowthState* states, GenomeBatch genomes, CandidateBatch carried,
                                int round, const Constraints* constraints) {
  executor.sort(
      candidates.size, max_count,
      [=] LIKENESS_KERNEL(int genome, int i) -> std::uint64_t {
        const Candidate& candidate = candidates[genome][i];
        if (i >= candidates.counts[genome] || candidate.gain < min_gain) return excluded_key;
        return candidate.status == Candidate::Status::accepted ? 0 : 1;
      },
      [=] LIKENESS_KERNEL(int genome, int rank, int i, int count) {
        GrowthState& state = states[genome];
        const int eligible_count = round < first_overlapping_round ? state.accepted_count : count;
        const int added_count = std::min(eligible_count, state.missing_count);
        const int carried_end = std::min(count, state.missing_count);
        Candidate candidate = candidates[genome][i];
        if (rank < added_count) {
          Gene& gene = candidate.gene;
          if (rank >= state.accepted_count) gene.paint.alpha = get_min_alpha(gene, *constraints);
          if (candidate.polygon_vertex_count > 0)
            subdivide_edges(gene, candidate.polygon_vertex_count);
          store_gene(genomes[genome], state.gene_count + rank, gene);
        } else if (rank < carried_end) {
          carried[genome][rank - added_count] = candidate;
        }
        if (rank != 0) return;
        genomes.counts[genome] = state.gene_count + added_count;
        state.carried_count = carried_end - added_count;
        state.stalled_round_count = 0;
      });
}

}  // namespace likeness::engine
