// executor.hpp: the data-parallel primitives that the operators are written in.
//
// An operator is a function template over an Executor, which runs its LIKENESS_KERNEL lambdas on
// the CPU at once or queues them on a CUDA stream. `genome` is an index into the batch.
//
//   for_each(size, count, f)       f(genome, i) for each i below count, in any order
//   for_each_team(size, count, f)  f(genome, i, team), by all the threads of a Team together
//   sort(size, count, key, emit)   computes all key(genome, i), then calls
//                                  emit(genome, rank, i, ranked_count) for those not excluded_key.
//                                  Ranks follow the keys, and then the indices
//   scan(values, size, count)      turns each genome's values into their inclusive prefix sums
//   reserve(buffer, count)         a pointer to count elements of an Executor::Buffer. They keep
//                                  their values unless the buffer has to grow
//   upload(to, from)               copies from the host
//   download(to, from)             copies to the host, and waits for all earlier work
//
// It also has the passes over pixels, each for a whole batch: score, refine, compute_loss_deltas,
// build_prefix_sum_tables and climb. See CpuExecutor.
#pragma once
#include <atomic>
#include <bit>
#include <cstdint>

#include "engine/core/portable.hpp"

namespace likeness::engine {

/// A sort key has at most 64 - sort_index_bits bits; the executor appends the index.
inline constexpr int sort_index_bits = 20;
inline constexpr std::uint64_t excluded_key = ~std::uint64_t{0};

/// An integer that is ordered as `value` is.
LIKENESS_PORTABLE std::uint32_t to_sort_key(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  return (bits >> 31U) != 0 ? ~bits : bits | 0x80000000U;
}

/// The threads that share one item: a warp on a GPU, and a single thread on the CPU.
struct Team {
  int index = 0;
  int size = 1;

  [[nodiscard]] LIKENESS_PORTABLE static bool any(bool condition) {
#ifdef __CUDA_ARCH__
    return __any_sync(0xFFFFFFFFU, condition) != 0;
#else
    return condition;
#endif
  }
};

// Relaxed atomics. Their results do not depend on the order of the threads.

LIKENESS_PORTABLE int atomic_read(int& value) {
#ifdef __CUDA_ARCH__
  return __ldcg(&value);
#else
  return std::atomic_ref(value).load(std::memory_order_relaxed);
#endif
}

LIKENESS_PORTABLE void atomic_increment(int& value) {
#ifdef __CUDA_ARCH__
  atomicAdd(&value, 1);
#else
  std::atomic_ref(value).fetch_add(1, std::memory_order_relaxed);
#endif
}

LIKENESS_PORTABLE void atomic_max(int& value, int operand) {
#ifdef __CUDA_ARCH__
  atomicMax(&value, operand);
#else
  for (int current = atomic_read(value); current < operand;) {
    if (std::atomic_ref(value).compare_exchange_weak(current, operand, std::memory_order_relaxed)) {
      return;
    }
  }
#endif
}

}  // namespace likeness::engine
