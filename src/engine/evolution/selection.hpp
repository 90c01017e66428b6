// selection.hpp: which individuals survive a generation, and which of them become parents.
#pragma once
#include <algorithm>

#include "engine/core/random.hpp"
#include "likeness/settings.hpp"

namespace likeness::engine {

/// Works on ranks: 0 is the fittest survivor.
class Selector {
 public:
  Selector(const Settings& settings, int population_size)
      : method_(settings.selection),
        tournament_size_(settings.tournament_size),
        truncated_count_((population_size + offspring_per_parent - 1) / offspring_per_parent),
        survivor_count_(method_ == Selection::tournament
                            ? population_size + settings.elite
                            : std::max({settings.elite, truncated_count_, min_mate_count})) {}

  /// The maximum number of individuals that are kept for the next generation.
  [[nodiscard]] int get_survivor_count() const { return survivor_count_; }

  /// `count` is the number of survivors that there are.
  [[nodiscard]] int select_parent(int count, Random& random) const {
    if (method_ == Selection::truncation)
      return random.uniform_int(std::min(count, truncated_count_));
    return run_tournament(count, random);
  }

  /// Never returns `parent_rank`, so `count` must be at least 2.
  [[nodiscard]] int select_mate(int count, int parent_rank, Random& random) const {
    const int rank = method_ == Selection::truncation ? random.uniform_int(count - 1)
                                                      : run_tournament(count - 1, random);
    return rank < parent_rank ? rank : rank + 1;
  }

 private:
  /// Truncation breeds from the best eighth, which measured better than a wider pool.
  static constexpr int offspring_per_parent = 8;
  static constexpr int min_mate_count = 16;

  /// Draws with replacement.
  [[nodiscard]] int run_tournament(int count, Random& random) const {
    int rank = count;
    for (int i = 0; i < tournament_size_; ++i) rank = std::min(rank, random.uniform_int(count));
    return rank;
  }

  Selection method_;
  int tournament_size_;
  int truncated_count_;
  int survivor_count_;
};

}  // namespace likeness::engine
