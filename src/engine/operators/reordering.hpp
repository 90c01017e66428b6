// reordering.hpp: moves a shape below the nearest one that it overlaps, where that lowers the loss.
#pragma once
#include "engine/operators/painting_order.hpp"

namespace likeness::engine {

/// Needs `sort_genes` after it.
template <class Executor>
void reorder_genes(Executor& executor, GenomeBatch genomes, Batch<LossDelta> loss_deltas,
                   OperatorContext context) {
  executor.for_each(genomes.size, genomes.capacity, [=] LIKENESS_KERNEL(int genome, int i) {
    if (i >= genomes.counts[genome] || !context.plans[genome].reorders) return;
    Gene* genes = genomes[genome];
    const LossDelta* deltas = loss_deltas[genome];
    const auto gains_by_swapping = [&](int index) {
      const int below = deltas[index].swap_candidate_index;
      return genes[index].layer == context.config.layer &&
             genes[below].layer == genes[index].layer && deltas[index].swap <= 0;
    };
    // A gene stays if its swap candidate moves, so along a chain every second gene moves.
    bool moves = false;
    for (int index = i; gains_by_swapping(index); index = deltas[index].swap_candidate_index) {
      moves = !moves;
    }
    if (moves) genes[i].depth = static_cast<float>(deltas[i].swap_candidate_index) - 0.5F;
  });
}

}  // namespace likeness::engine
