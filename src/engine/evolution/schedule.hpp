// schedule.hpp: the phase, shape count and learning rate of each generation.
#pragma once
#include <optional>

#include "engine/optimizer/optimizer_config.hpp"
#include "likeness/settings.hpp"

namespace likeness::engine {

/// The annealing length at normal effort, and that of the first pass of a long run.
inline constexpr int default_annealing_generations = 40;

enum class Phase : std::uint8_t {
  grow,    ///< The stage grows to its count in increments.
  evolve,  ///< Shapes are replaced and refined, at a decaying learning rate.
  polish,  ///< The best genome is only refined, at a rate that falls to zero.
};

struct GenerationParameters {
  Phase phase;
  int stage;
  int count;             ///< The stage's target shape count.
  float prune_fraction;  ///< The fraction of `count` to replace.
  OptimizerConfig optimizer_config;
  /// A copy of the top parent is refined to convergence, and competes for the best.
  bool evaluates_converged_copy = false;
};

/// A length in generations or in seconds, or whichever ends first.
struct Budget {
  std::optional<int> generations;
  std::optional<double> seconds;
};

/// One pass of learning-rate decay. Each incomplete stage gets a fraction of the budget that is
/// proportional to the square root of its shape count.
class Schedule {
 public:
  /// `shape_counts` has the current count of each stage.
  Schedule(const Settings& settings, std::vector<int> shape_counts, Budget budget);

  /// For the next generation, `seconds` into the budget. Empty when the schedule is over.
  [[nodiscard]] std::optional<GenerationParameters> plan_generation(double seconds);
  /// The completed fraction, from 0 to 1.
  [[nodiscard]] double get_progress(double seconds) const;
  [[nodiscard]] int get_stage() const { return stage_; }

 private:
  /// The fraction of the budget that precedes `stage`.
  [[nodiscard]] double get_stage_start(int stage) const;
  /// Where the next generation starts and ends in its stage, from 0 to 1.
  [[nodiscard]] LinearRamp get_stage_progress(double seconds) const;
  [[nodiscard]] GenerationParameters plan_growth_generation(LinearRamp position);
  [[nodiscard]] GenerationParameters plan_annealing_generation(LinearRamp position);
  /// `position` runs from 0 to 1 over the part of the stage that follows its growth.
  [[nodiscard]] GenerationParameters get_annealing_parameters(LinearRamp position) const;

  Settings settings_;
  std::vector<int> shape_counts_;
  Budget budget_;
  int first_stage_ = 0;
  int stage_ = 0;
  int generation_ = 0;
  int stage_generation_ = 0;
  int annealing_generation_ = 0;
  int next_convergence_generation_ = 0;  ///< In annealing generations.
  double previous_seconds_ = 0;
  float growth_progress_ = 0;  ///< From 0 to 1.
  float growth_end_ = 0;       ///< The stage progress at which growth ended.
};

}  // namespace likeness::engine
