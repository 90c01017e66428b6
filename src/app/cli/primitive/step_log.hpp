// step_log.hpp: the lines that primitive's -v prints, which wrapper programs parse for progress.
#pragma once
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <string>
#include <utility>
#include <vector>

#include "app/cli/primitive/primitive_flags.hpp"
#include "likeness/evolution.hpp"

namespace likeness {

/// Prints nothing without -v. Uses standard error if standard output carries the SVG.
class StepLog {
 public:
  /// `shape_counts` has the cumulative shape count after each step. `flags` must outlive this.
  StepLog(const PrimitiveFlags& flags, std::vector<std::size_t> shape_counts)
      : flags_(flags), shape_counts_(std::move(shape_counts)) {}

  /// Prints the steps that `progress` has reached, except the last, whose score is not final.
  void print_progress(const Progress& progress) {
    progress_ = progress;
    const auto end = std::upper_bound(shape_counts_.begin(), shape_counts_.end() - 1,
                                      static_cast<std::size_t>(progress.shapes));
    print_steps_until(static_cast<std::size_t>(end - shape_counts_.begin()));
  }

  void print_remaining_steps() { print_steps_until(shape_counts_.size()); }

  /// Ignores write errors, so that a closed pipe does not end the run.
  void print_line(const std::string& line) const {
    if (!flags_.verbose) return;
    std::FILE* stream = std::ranges::contains(flags_.outputs, "-") ? stderr : stdout;
    std::fputs((line + '\n').c_str(), stream);
    std::fflush(stream);
  }

 private:
  void print_steps_until(std::size_t end) {
    // primitive's score is the RMSE over four channels, on 0-1.
    const double score = progress_.rmse / 255 * std::sqrt(0.75);
    const double rate =
        static_cast<double>(progress_.candidates) / std::max(progress_.seconds, 1e-6);
    for (; printed_count_ < end; ++printed_count_) {
      std::size_t first_step = 0;
      for (const PrimitiveStage& stage : flags_.stages) {
        if (first_step == printed_count_) {
          print_line(fmt::format("count={}, mode={}, alpha={}, repeat={}", stage.step_count,
                                 stage.mode, stage.alpha, stage.repeat_count));
        }
        first_step += stage.step_count;
      }
      print_line(fmt::format("{}: t={:.3f}, score={:.6f}, n={}, n/s={:.1f}k", printed_count_ + 1,
                             progress_.seconds, score, progress_.candidates / end, rate / 1000));
    }
  }

  const PrimitiveFlags& flags_;
  std::vector<std::size_t> shape_counts_;
  Progress progress_;
  std::size_t printed_count_ = 0;
};

}  // namespace likeness
