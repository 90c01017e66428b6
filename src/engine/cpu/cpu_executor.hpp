// cpu_executor.hpp: runs the operators' primitives and the passes over pixels on the CPU's threads.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "engine/backend/problem.hpp"
#include "engine/core/cancellation.hpp"
#include "engine/operators/batch.hpp"
#include "engine/operators/executor.hpp"
#include "engine/optimizer/gradient.hpp"

namespace likeness::engine::cpu {

/// See operators/executor.hpp. Every call is complete when it returns.
class CpuExecutor {
 public:
  template <class T>
  using Buffer = std::vector<T>;

  /// The neighbors that a candidate tries in one hill-climbing step.
  static constexpr int neighbor_count = 1;

  /// `problem` must outlive the executor.
  explicit CpuExecutor(const Problem& problem);
  ~CpuExecutor();

  static void activate() {}
  void set_constraints(const Constraints& constraints);
  [[nodiscard]] OperatorContext make_context(const VariationConfig& config,
                                             const OffspringPlan* plans) const;

  template <class T>
  static T* reserve(Buffer<T>& buffer, std::size_t count) {
    if (buffer.size() < count) buffer = Buffer<T>(count);
    return buffer.data();
  }
  template <class T>
  static void upload(T* to, std::span<const T> from) {
    std::copy(from.begin(), from.end(), to);
  }
  template <class T>
  static void download(std::span<T> to, const T* from) {
    std::copy_n(from, to.size(), to.begin());
  }

  template <class Function>
  static void for_each(int batch_size, int count, const Function& function) {
    for_each_range(batch_size, count, [&](int genome, int begin, int end) {
      for (int i = begin; i < end; ++i) function(genome, i);
    });
  }
  template <class Function>
  static void for_each_team(int batch_size, int count, const Function& function) {
    for_each(batch_size, count, [&](int genome, int i) { function(genome, i, Team{}); });
  }

  template <class Key, class Emit>
  static void sort(int batch_size, int count, const Key& get_key, const Emit& emit) {
    for_each_genome(batch_size, [&](int genome) {
      std::vector<std::uint64_t> entries;
      entries.reserve(count);
      for (int i = 0; i < count; ++i) {
        const std::uint64_t key = get_key(genome, i);
        if (key != excluded_key) entries.push_back((key << sort_index_bits) | i);
      }
      sort_entries(entries);
      const auto ranked_count = static_cast<int>(entries.size());
      for (int rank = 0; rank < ranked_count; ++rank) {
        emit(genome, rank, static_cast<int>(entries[rank] % (1U << sort_index_bits)), ranked_count);
      }
    });
  }
  static void scan(float* values, int batch_size, int count);

  /// Writes each genome's exact errors, as it would be exported, over the zeros in its result. An
  /// executor may reuse the errors of a parent's tiles if `cached_slot_count` is not 0.
  void score(GenomeBatch genomes, const OffspringPlan* plans, int cached_slot_count,
             OffspringResult* results) const;
  /// Takes Adam steps on every gene of the genomes whose plan `refines`.
  void refine(GenomeBatch genomes, const OffspringPlan* plans, const OptimizerConfig& config,
              const CancellationToken& cancellation);
  /// One backward pass on one genome. `sums` is in the host's memory.
  void compute_gradients(GenomeBatch genome, Precision precision, std::span<GradientSums> sums);
  /// Without `finds_swap_candidates`, only `LossDelta::removal` is meaningful.
  void compute_loss_deltas(GenomeBatch genomes, bool finds_swap_candidates,
                           Batch<LossDelta> deltas);
  /// Makes each genome the canvas that its candidates are tried on, and writes its error map.
  /// Genomes whose `cell_errors.counts` is 0 may be skipped.
  void build_prefix_sum_tables(GenomeBatch genomes, Batch<float> cell_errors);
  /// Improves each candidate, and sets its paint and gain. `max_count` bounds the counts.
  void climb(CandidateBatch candidates, int max_count, const HillClimbConfig& config);

 private:
  struct TiledTarget;
  class Workspace;

  // These take erased callables, so that the operators do not include the scheduler.
  static void for_each_genome(int batch_size, const std::function<void(int)>& function);
  static void for_each_range(int batch_size, int count,
                             const std::function<void(int, int, int)>& function);
  static void sort_entries(std::vector<std::uint64_t>& entries);
  void for_each_workspace(int batch_size, const std::function<void(int, Workspace&)>& function);

  const Problem& problem_;
  std::unique_ptr<TiledTarget> target_;
  std::vector<std::unique_ptr<Workspace>> workspaces_;  ///< One per genome of a batch.
};

}  // namespace likeness::engine::cpu
