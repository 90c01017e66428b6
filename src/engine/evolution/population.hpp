// population.hpp: a population on a device, and how one generation follows from the last.
#pragma once
#include <memory>
#include <vector>

#include "engine/backend/backend.hpp"
#include "engine/evolution/alpha_mask_constraint.hpp"
#include "engine/evolution/schedule.hpp"
#include "engine/evolution/selection.hpp"
#include "likeness/evolution.hpp"

namespace likeness::engine {

/// A genome in the host's memory.
struct ScoredGenome {
  Genes genes;
  Score score;
};

/// The genomes stay on the device; the host holds their scores, and selects. Made for one target
/// and one set of settings, which must outlive it, as must `cancellation`.
class Population {
 public:
  Population(const Target& target, const Settings& settings, Device device,
             const CancellationToken& cancellation);

  /// The genes of a genome, changed no more than the settings require, and scored. The population
  /// must be reset before the next generation.
  [[nodiscard]] ScoredGenome import_genome(const std::optional<Genome>& genome);
  /// The genome with all the shapes that `stage` asks for, or as many as lower the loss.
  [[nodiscard]] ScoredGenome add_missing_shapes(ScoredGenome genome, int stage);
  /// The genome with the optimizer's noise removed, by a learning rate that decays to 0.
  [[nodiscard]] ScoredGenome refine_to_convergence(const ScoredGenome& genome);
  /// As it is scored and exported.
  [[nodiscard]] Genome export_genome(const ScoredGenome& genome) const;
  /// The error that users are shown.
  [[nodiscard]] std::uint64_t compute_fitness(const ScoredGenome& genome) const;

  /// Makes `parent` the only one, and freezes the stages that are frozen during `stage`.
  void reset_population(ScoredGenome parent, int stage);
  /// Varies the parents, scores the offspring and selects the next parents. Updates the counters
  /// and the generation's statistics in `progress`.
  void run_generation(const GenerationParameters& parameters, Random random, Progress& progress);

  [[nodiscard]] int get_size() const { return size_; }
  [[nodiscard]] int get_parent_count() const { return static_cast<int>(parents_.size()); }
  /// Rank 0 is the fittest.
  [[nodiscard]] const Score& get_parent_score(int rank) const { return parents_[rank].score; }
  [[nodiscard]] ScoredGenome download_parent(int rank) const;

 private:
  struct PooledGenome {
    int slot;
    int gene_count;
    Score score;
  };

  /// For work on single genomes between generations. It never holds a parent.
  static constexpr int scratch_slot = 0;

  [[nodiscard]] VariationConfig make_variation_config(int stage, int shape_count) const;
  [[nodiscard]] OffspringPlan plan_offspring(const GenerationParameters& parameters, Random random,
                                             int& parent_rank) const;
  /// Calls the back end, and projects the offspring into the alpha mask where they must be.
  void produce_offspring(std::span<const OffspringPlan> plans, const VariationConfig& config,
                         std::span<OffspringResult> results);
  [[nodiscard]] ScoredGenome vary_genome(GeneSpan genes, const OffspringPlan& plan,
                                         const VariationConfig& config);
  /// The back end scores frozen genes as they are, so they must be on the grid.
  void quantize_frozen_genes(Genes& genes) const;
  void record_generation(std::span<const int> parent_ranks, Progress& progress) const;
  void select_survivors();
  void collect_free_slots();

  const Target& target_;
  const Settings& settings_;
  const CancellationToken& cancellation_;
  Target search_target_;
  bool is_target_adjusted_;  ///< Whether the search fits other pixels than those of `target_`.
  std::uint64_t clear_pixel_count_;  ///< In `search_target_`.
  AlphaMaskConstraint mask_constraint_;
  Problem problem_;
  Constraints unfrozen_constraints_;
  Constraints constraints_;
  int size_;
  Selector selector_;
  int slot_count_;
  std::unique_ptr<Backend> backend_;
  std::vector<PooledGenome> parents_;  ///< Fittest first.
  std::vector<int> free_slots_;
  std::vector<OffspringPlan> plans_;  ///< Of the last generation, as are `results_`.
  std::vector<OffspringResult> results_;
};

}  // namespace likeness::engine
