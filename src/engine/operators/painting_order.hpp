// painting_order.hpp: applies the depths that operators assign, by sorting each genome.
#pragma once
#include "engine/operators/batch.hpp"
#include "engine/operators/executor.hpp"

namespace likeness::engine {

/// The depth that marks a gene for removal by `sort_genes`.
inline constexpr float removed_depth = -1;

LIKENESS_PORTABLE std::uint64_t get_painting_key(const Gene& gene) {
  return (std::uint64_t{gene.layer} << 32U) | to_sort_key(gene.depth);
}

LIKENESS_PORTABLE void store_gene(Gene* genes, int index, Gene gene) {
  gene.depth = static_cast<float>(index);
  genes[index] = gene;
}

/// Copies `source` to `destination` in the order of layer and depth, without removed genes.
template <class Executor>
void sort_genes(Executor& executor, GenomeBatch source, GenomeBatch destination) {
  executor.sort(
      source.size, source.capacity,
      [=] LIKENESS_KERNEL(int genome, int i) {
        const bool is_kept = i < source.counts[genome] && source[genome][i].depth != removed_depth;
        return is_kept ? get_painting_key(source[genome][i]) : excluded_key;
      },
      [=] LIKENESS_KERNEL(int genome, int rank, int i, int gene_count) {
        store_gene(destination[genome], rank, source[genome][i]);
        if (rank == 0) destination.counts[genome] = gene_count;
      });
}

}  // namespace likeness::engine
