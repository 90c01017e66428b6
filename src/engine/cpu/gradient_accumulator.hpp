// gradient_accumulator.hpp: per-shape gradient sums, accumulated per thread without contention.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "engine/core/parallel.hpp"
#include "engine/optimizer/gradient.hpp"

namespace likeness::engine::cpu {

/// One thread's sums.
class alignas(64) ThreadLocalAccumulator {
 public:
  void add(int shape_index, const float* sums, int count) {
    Row& row = rows_[shape_index];
    if (sum_counts_[shape_index] == 0) row = {};
    sum_counts_[shape_index] =
        static_cast<std::uint8_t>(std::max<int>(sum_counts_[shape_index], count));
    for (int i = 0; i < count; ++i) row[i] += to_fixed(sums[i]);
  }

 private:
  friend class GradientAccumulator;
  using Row = std::array<std::int64_t, gradient_sum_count>;

  std::vector<Row> rows_;
  /// The number of sums in use in each row. Few threads touch a shape, so most are 0.
  std::vector<std::uint8_t, CacheAlignedAllocator<std::uint8_t>> sum_counts_;
};

class GradientAccumulator {
 public:
  /// Call it in the task arena that will accumulate.
  void reserve(int shape_count) {
    accumulators_.resize(get_arena_thread_count());
    shape_count_ = std::max(shape_count_, shape_count);
  }

  ThreadLocalAccumulator& get_local_accumulator() {
    ThreadLocalAccumulator& accumulator = accumulators_[get_thread_index()];
    if (static_cast<int>(accumulator.sum_counts_.size()) < shape_count_) {
      accumulator.rows_.resize(shape_count_);
      accumulator.sum_counts_.resize(shape_count_);
    }
    return accumulator;
  }

  /// Returns the totals of `shape_index`, and resets them.
  GradientSums extract_sums(int shape_index) {
    ThreadLocalAccumulator::Row total{};
    for (ThreadLocalAccumulator& accumulator : accumulators_) {
      if (shape_index >= static_cast<int>(accumulator.sum_counts_.size()) ||
          accumulator.sum_counts_[shape_index] == 0)
        continue;
      for (int i = 0; i < accumulator.sum_counts_[shape_index]; ++i)
        total[i] += accumulator.rows_[shape_index][i];
      accumulator.sum_counts_[shape_index] = 0;
    }
    GradientSums sums{};
    for (int i = 0; i < gradient_sum_count; ++i) sums[i] = from_fixed(total[i]);
    return sums;
  }

 private:
  std::vector<ThreadLocalAccumulator> accumulators_;
  int shape_count_ = 0;
};

}  // namespace likeness::engine::cpu
