// pruning.hpp: removes the shapes whose removal adds the least loss.
#pragma once
#include "engine/operators/painting_order.hpp"

namespace likeness::engine {

/// Keeps `OffspringPlan::pruned_shape_count` shapes of the layer. Needs `sort_genes` after it.
template <class Executor>
void prune_genes(Executor& executor, GenomeBatch genomes, Batch<LossDelta> loss_deltas,
                 OperatorContext context) {
  executor.sort(
      genomes.size, genomes.capacity,
      [=] LIKENESS_KERNEL(int genome, int i) -> std::uint64_t {
        const Gene& gene = genomes[genome][i];
        if (i >= genomes.counts[genome] || gene.layer != context.config.layer) return excluded_key;
        // The larger a shape, the better the others can compensate for its removal.
        const float discount = sqrt(sqrt(sqrt(get_area(gene) + 4)));
        return to_sort_key(-loss_deltas[genome][i].removal / discount);
      },
      [=] LIKENESS_KERNEL(int genome, int rank, int i, int) {
        if (rank >= context.plans[genome].pruned_shape_count)
          genomes[genome][i].depth = removed_depth;
      });
}

}  // namespace likeness::engine
