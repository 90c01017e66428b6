// batched_backend.hpp: the Backend, written once over an Executor (see operators/executor.hpp).
#pragma once
#include <algorithm>
#include <utility>

#include "engine/backend/backend.hpp"
#include "engine/operators/crossover.hpp"
#include "engine/operators/growth.hpp"
#include "engine/operators/mutation.hpp"
#include "engine/operators/pruning.hpp"
#include "engine/operators/reordering.hpp"

namespace likeness::engine {

/// Copies the offspring to their slots, and starts their results. `growth_states` may be null.
template <class Executor>
void store_offspring(Executor& executor, GenomeBatch offspring, GenomeBatch pool,
                     const OffspringPlan* plans, const GrowthState* growth_states,
                     OffspringResult* results) {
  executor.for_each(offspring.size, offspring.capacity, [=] LIKENESS_KERNEL(int genome, int i) {
    const int gene_count = offspring.counts[genome];
    if (i < gene_count) pool[plans[genome].slot][i] = offspring[genome][i];
    if (i != 0) return;
    pool.counts[plans[genome].slot] = gene_count;
    results[genome] = {
        {}, gene_count, growth_states == nullptr ? 0 : growth_states[genome].evaluation_count};
  });
}

template <class Executor>
class BatchedBackend final : public Backend {
 public:
  template <class... Arguments>
  BatchedBackend(const Problem& problem, PoolSize size, Arguments... arguments)
      : executor_(problem, arguments...), canvas_(problem.target.size), size_(size) {
    reserve_pool(size.gene_count);
  }

  void set_constraints(const Constraints& constraints) override {
    executor_.activate();
    executor_.set_constraints(constraints);
  }

  void upload(int slot, GeneSpan genes) override {
    executor_.activate();
    const auto gene_count = static_cast<int>(genes.size());
    if (gene_count > pool_.capacity) reserve_pool(gene_count);
    executor_.upload(pool_[slot], genes);
    executor_.upload(pool_.counts + slot, std::span(&gene_count, 1));
    gene_counts_[slot] = gene_count;
  }

  [[nodiscard]] Genes download(int slot) override {
    executor_.activate();
    Genes genes(gene_counts_[slot]);
    executor_.download(std::span(genes), pool_[slot]);
    return genes;
  }

  void produce_offspring(std::span<const OffspringPlan> plans, const VariationConfig& config,
                         const CancellationToken& cancellation,
                         std::span<OffspringResult> results) override {
    executor_.activate();
    OffspringPlan* device_plans = executor_.reserve(plans_, plans.size());
    OffspringResult* device_results = executor_.reserve(results_, plans.size());
    executor_.upload(device_plans, plans);
    for (std::size_t first = 0; first < plans.size(); first += size_.max_batch_size) {
      const std::size_t count = std::min<std::size_t>(size_.max_batch_size, plans.size() - first);
      produce_batch(plans.subspan(first, count),
                    executor_.make_context(config, device_plans + first), cancellation,
                    device_results + first);
    }
    executor_.download(results, device_results);
    for (std::size_t i = 0; i < plans.size(); ++i)
      gene_counts_[plans[i].slot] = results[i].gene_count;
  }

  std::vector<GradientSums> compute_gradients(int slot, Precision precision) override {
    std::vector<GradientSums> sums(gene_counts_[slot]);
    executor_.compute_gradients(activate_slot(slot), precision, sums);
    return sums;
  }

  std::vector<LossDelta> compute_loss_deltas(int slot) override {
    const GenomeBatch genome = activate_slot(slot);
    const Batch<LossDelta> deltas = reserve_loss_deltas(genome);
    executor_.compute_loss_deltas(genome, true, deltas);
    std::vector<LossDelta> result(gene_counts_[slot]);
    executor_.download(std::span(result), deltas.elements);
    return result;
  }

  std::vector<float> climb(int slot, std::span<Candidate> candidates,
                           const HillClimbConfig& config) override {
    const GenomeBatch genome = activate_slot(slot);
    const auto count = static_cast<int>(candidates.size());
    std::vector<float> errors(get_cell_grid_size(canvas_).area());
    Buffer<int> count_buffer;
    Buffer<float> error_buffer;
    Buffer<Candidate> candidate_buffer;
    const CandidateBatch batch{executor_.reserve(candidate_buffer, count),
                               executor_.reserve(count_buffer, 1), count, 1};
    const Batch<float> cell_errors{executor_.reserve(error_buffer, errors.size()), batch.counts,
                                   static_cast<int>(errors.size()), 1};
    executor_.upload(batch.counts, std::span(&count, 1));
    executor_.upload(batch.elements, std::span<const Candidate>(candidates));
    executor_.build_prefix_sum_tables(genome, cell_errors);
    executor_.climb(batch, count, config);
    executor_.download(candidates, batch.elements);
    executor_.download(std::span(errors), cell_errors.elements);
    return errors;
  }

 private:
  template <class T>
  using Buffer = typename Executor::template Buffer<T>;

  struct GenomeBuffers {
    Buffer<Gene> genes;
    Buffer<int> counts;
  };

  GenomeBatch reserve_genomes(GenomeBuffers& buffers, std::size_t genome_count, int capacity) {
    return {executor_.reserve(buffers.genes, genome_count * capacity),
            executor_.reserve(buffers.counts, genome_count), capacity,
            static_cast<int>(genome_count)};
  }

  Batch<LossDelta> reserve_loss_deltas(GenomeBatch genomes) {
    return {
        executor_.reserve(loss_deltas_, static_cast<std::size_t>(genomes.size) * genomes.capacity),
        genomes.counts, genomes.capacity, genomes.size};
  }

  /// Makes the device current, and returns a batch of the one genome in `slot`.
  GenomeBatch activate_slot(int slot) {
    executor_.activate();
    return {pool_[slot], pool_.counts + slot, pool_.capacity, 1};
  }

  void reserve_pool(int gene_count) {
    // Crossover can return more genes than either parent has.
    constexpr int granularity = 32;
    const int capacity = ceil_div(gene_count + gene_count / 8 + 4, granularity) * granularity;
    pool_ = reserve_genomes(pool_buffers_, size_.slot_count, capacity);
    gene_counts_.assign(size_.slot_count, 0);
  }

  void produce_batch(std::span<const OffspringPlan> plans, const OperatorContext& context,
                     const CancellationToken& cancellation, OffspringResult* results) {
    const auto any_plan = [&](auto predicate) { return std::ranges::any_of(plans, predicate); };
    GenomeBatch genomes = reserve_genomes(batch_buffers_[0], plans.size(), pool_.capacity);
    GenomeBatch spare = reserve_genomes(batch_buffers_[1], plans.size(), pool_.capacity);
    bool is_sorted = true;
    const auto restore_order = [&] {
      if (std::exchange(is_sorted, true)) return;
      sort_genes(executor_, genomes, spare);
      std::swap(genomes, spare);
    };

    if (any_plan(
            [](const OffspringPlan& plan) { return plan.mate_slot != OffspringPlan::no_mate; })) {
      cross_parents(executor_, pool_, genomes, context);
    } else {
      copy_parents(executor_, pool_, genomes, context.plans);
    }
    if (any_plan(&OffspringPlan::mutates)) {
      mutate_genes(executor_, genomes, context);
      is_sorted = false;
    }
    const bool reorders = any_plan(&OffspringPlan::reorders);
    if (reorders || any_plan([](const OffspringPlan& plan) {
          return plan.pruned_shape_count != OffspringPlan::no_pruning;
        })) {
      restore_order();
      const Batch<LossDelta> loss_deltas = reserve_loss_deltas(genomes);
      executor_.compute_loss_deltas(genomes, reorders, loss_deltas);
      if (reorders) reorder_genes(executor_, genomes, loss_deltas, context);
      prune_genes(executor_, genomes, loss_deltas, context);
      is_sorted = false;
      restore_order();
    }
    if (any_plan(&OffspringPlan::resizes_randomly)) {
      resize_layer_randomly(executor_, genomes, context);
      is_sorted = false;
    }
    restore_order();
    const GrowthState* growth_states = nullptr;
    if (any_plan(&OffspringPlan::grows)) {
      growth_states = growth_.grow(executor_, genomes, spare, context, cancellation);
    }
    const bool refines = any_plan(&OffspringPlan::refines);
    if (refines) executor_.refine(genomes, context.plans, context.config.optimizer, cancellation);
    store_offspring(executor_, genomes, pool_, context.plans, growth_states, results);
    // Refinement moves every shape, and then no part of the image is the parent's.
    executor_.score(genomes, context.plans, refines ? 0 : pool_.size, results);
  }

  Executor executor_;
  Size canvas_;
  PoolSize size_;
  GenomeBuffers pool_buffers_;
  GenomeBatch pool_{};
  std::vector<int> gene_counts_;  ///< The host's copy of `pool_.counts`.
  GenomeBuffers batch_buffers_[2];
  Buffer<OffspringPlan> plans_;
  Buffer<OffspringResult> results_;
  Buffer<LossDelta> loss_deltas_;
  GrowthOperator<Executor> growth_;
};

}  // namespace likeness::engine
