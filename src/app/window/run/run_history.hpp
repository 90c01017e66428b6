// run_history.hpp: a run's error curves and earlier best genomes, in O(log duration) memory.
#pragma once
#include "app/window/run/snapshot.hpp"

namespace likeness::window {

class RunHistory {
 public:
  /// Call after each generation or edit. `elapsed_seconds` excludes pauses.
  void record_best(const Progress& progress, const Genome& best, double elapsed_seconds);
  /// The RMSE of the top-ranked individual. Calls may skip generations.
  void record_leader(double rmse);

  [[nodiscard]] const RunStatistics& get_statistics() const { return statistics_; }
  /// Up to `max_count` earlier best genomes, spread over the run, newest first.
  [[nodiscard]] Gallery select_ancestors(int max_count) const;

 private:
  struct RateWindow {
    double seconds = 0;
    int generation = 0;
    std::uint64_t candidates = 0;
  };

  void update_rates(const Progress& progress);

  RunStatistics statistics_;
  Gallery ancestors_;
  RateWindow rate_window_;
};

}  // namespace likeness::window
