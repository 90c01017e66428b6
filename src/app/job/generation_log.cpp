#include "app/job/generation_log.hpp"

#include <fmt/core.h>

#include <iterator>

namespace likeness {

void GenerationLog::add_row(const Progress& progress) {
  if (progress.generation == (rows_.empty() ? 0 : rows_.back().generation)) return;
  rows_.push_back({progress.generation, progress.shapes, progress.seconds, progress.rmse,
                   progress.offspring_rmse, progress.children});
}

std::string GenerationLog::format_csv() const {
  std::string csv =
      "generation,seconds,best_rmse,mean_rmse,worst_rmse,shape_count,best_offspring_rmse,"
      "offspring_count\n";
  for (const Row& row : rows_) {
    const auto [min, mean, max] = row.offspring_rmse;
    fmt::format_to(std::back_inserter(csv), "{},{:.6f},{:.4f},{:.4f},{:.4f},{},{:.4f},{}\n",
                   row.generation, row.seconds, row.best_rmse, mean, max, row.shape_count, min,
                   row.offspring_count);
  }
  return csv;
}

}  // namespace likeness
