// crossover.hpp: starts each offspring from its parent, with one region's shapes from its mate.
#pragma once
#include "engine/operators/painting_order.hpp"

namespace likeness::engine {

template <class Executor>
void copy_parents(Executor& executor, GenomeBatch pool, GenomeBatch offspring,
                  const OffspringPlan* plans) {
  executor.for_each(offspring.size, offspring.capacity, [=] LIKENESS_KERNEL(int genome, int i) {
    const int parent = plans[genome].parent_slot;
    if (i < pool.counts[parent]) store_gene(offspring[genome], i, pool[parent][i]);
    if (i == 0) offspring.counts[genome] = pool.counts[parent];
  });
}

/// Whether the gene's center is in the random disc that the mate contributes.
LIKENESS_PORTABLE bool is_in_crossover_region(const Gene& gene, const OffspringPlan& plan,
                                              const OperatorContext& context) {
  if (plan.mate_slot == OffspringPlan::no_mate || gene.layer != context.config.layer) return false;
  Random random = plan.fork_random(Operator::cross);
  const Vec2<float> canvas = context.constraints->canvas;
  const Vec2<float> center{random.uniform_real(0, canvas.x), random.uniform_real(0, canvas.y)};
  const float radius = length(canvas) * random.uniform_real(0.1F, 0.4F);
  const Vec2<float> offset = get_center(gene) - center;
  return dot(offset, offset) < square(radius);
}

/// The two parents' genes are merged by depth, so the shape count may change. An offspring that
/// would exceed the batch's capacity is a copy of its parent.
template <class Executor>
void cross_parents(Executor& executor, GenomeBatch pool, GenomeBatch offspring,
                   OperatorContext context) {
  // Even indices are the parent's genes, and odd ones the mate's.
  executor.sort(
      offspring.size, 2 * pool.capacity,
      [=] LIKENESS_KERNEL(int genome, int i) {
        const OffspringPlan plan = context.plans[genome];
        const bool is_from_mate = i % 2 == 1;
        const int slot = is_from_mate ? plan.mate_slot : plan.parent_slot;
        if (slot == OffspringPlan::no_mate || i / 2 >= pool.counts[slot]) return excluded_key;
        const Gene& gene = pool[slot][i / 2];
        const bool is_inherited = is_in_crossover_region(gene, plan, context) == is_from_mate;
        return is_inherited ? get_painting_key(gene) : excluded_key;
      },
      [=] LIKENESS_KERNEL(int genome, int rank, int i, int gene_count) {
        const OffspringPlan& plan = context.plans[genome];
        if (gene_count > offspring.capacity) {
          gene_count = pool.counts[plan.parent_slot];
          i = 2 * rank;
        }
        const int slot = i % 2 == 1 ? plan.mate_slot : plan.parent_slot;
        if (rank < gene_count) store_gene(offspring[genome], rank, pool[slot][i / 2]);
        if (rank == 0) offspring.counts[genome] = gene_count;
      });
}

}  // namespace likeness::engine
