// run.hpp: the state behind an Evolution: its schedules, its limits and its best genome.
#pragma once
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/core/parallel.hpp"
#include "engine/evolution/population.hpp"
#include "likeness/evolution.hpp"

namespace likeness {

class Evolution::Run {
 public:
  Run(Target target, Settings settings, const std::optional<Genome>& start,
      std::optional<ByteBudget> byte_budget);

  bool step();
  /// Restarts from `genome`, with the strong exception guarantee.
  void reconfigure(WeightMap focus, Settings settings, const Genome& genome);
  void reconfigure(const Genome& genome);
  [[nodiscard]] std::vector<Individual> export_parents(int max_count) const;

 private:
  friend class Evolution;

  /// The population and the objects that it references, at a stable address.
  struct Setup {
    Target target;
    Settings settings;
    std::unique_ptr<engine::Population> population;
  };

  struct Snapshot {
    Settings settings;
    Genome genome;
    std::uint64_t fitness;
  };

  /// The state of the rate-distortion phase.
  struct BudgetState {
    int round_count = 0;
    int recovery_generations = 0;  ///< The length of the schedule that follows pruning.
    bool timed_out = false;        ///< `Progress::timed_out` before the phase.
    bool is_complete = false;
    std::optional<Snapshot> start;  ///< The start genome, if it fits the budget.
  };

  [[nodiscard]] engine::Population& get_population() const { return *setup_->population; }
  [[nodiscard]] double get_elapsed_seconds() const;
  void choose_device(const std::optional<Genome>& start);
  /// Creates `setup.population` on the run's device, and returns `start` imported into it.
  [[nodiscard]] engine::ScoredGenome create_population(Setup& setup,
                                                       const std::optional<Genome>& start);
  void replace_setup(WeightMap focus, Settings settings, const Genome& genome);
  /// `imported_shape_count` is that of the genome from which `best` was made.
  void restart(engine::ScoredGenome best, std::size_t imported_shape_count);
  /// `elapsed_seconds` is measured from construction.
  void set_deadline(double elapsed_seconds);
  void start_schedule();
  [[nodiscard]] std::optional<engine::GenerationParameters> plan_next_generation();
  [[nodiscard]] bool has_reached_target_error() const;
  void complete_stages(int end);
  /// Sets `Progress::timed_out`. Call it once, when the run is over.
  void handle_timeout();
  /// Resets the population to one parent at the start of each stage and of its polish.
  void select_initial_parent(const engine::GenerationParameters& parameters);
  void update_best(const engine::ScoredGenome& individual);
  void set_best(engine::ScoredGenome individual);

  // The rate-distortion phase, in byte_budget.cpp.
  /// `Settings::seconds`, less the time reserved for the phase if that has not started.
  [[nodiscard]] std::optional<double> get_search_seconds() const;
  /// Fits the budget, or prunes shapes and starts a short schedule. False if the phase is complete.
  bool run_rate_distortion_round();
  void anneal_polygons(const ByteBudget& budget);

  engine::Clock::time_point start_time_ = engine::Clock::now();
  engine::CancellationToken cancellation_;
  TaskArena arena_;
  std::unique_ptr<Setup> setup_;
  DeviceInfo device_;
  std::string fallback_reason_;
  std::optional<ByteBudget> byte_budget_;

  std::unique_ptr<engine::Schedule> schedule_;
  double schedule_start_seconds_ = 0;
  int finished_schedule_count_ = 0;       ///< Schedules finished since the last restart.
  std::uint64_t objective_at_start_ = 0;  ///< Of this schedule.
  std::optional<engine::GenerationParameters> previous_parameters_;
  bool is_finished_ = false;
  bool timeout_handled_ = false;

  engine::ScoredGenome best_;
  Genome best_genome_;
  std::uint64_t start_fitness_ = 0;  ///< Of the genome at the last restart.
  Progress progress_;
  BudgetState budget_state_;
};

}  // namespace likeness
