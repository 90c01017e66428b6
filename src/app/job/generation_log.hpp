// generation_log.hpp: the statistics of each generation, for `--log`.
#pragma once
#include <cstdint>
#include <string>
#include <vector>

#include "likeness/evolution.hpp"

namespace likeness {

class GenerationLog {
 public:
  /// Does nothing if the generation has a row already.
  void add_row(const Progress& progress);
  [[nodiscard]] std::string format_csv() const;

 private:
  struct Row {
    int generation;
    int shape_count;
    double seconds;
    double best_rmse;
    RmseSummary offspring_rmse;
    std::uint64_t offspring_count;
  };

  std::vector<Row> rows_;
};

}  // namespace likeness
