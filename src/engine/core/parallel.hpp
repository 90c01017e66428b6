// parallel.hpp: the library's only use of oneTBB. LIKENESS_SERIAL selects a serial implementation.
#pragma once
#ifndef LIKENESS_SERIAL
#include <tbb/cache_aligned_allocator.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>
#include <tbb/parallel_sort.h>
#include <tbb/task_arena.h>
#endif

#include <algorithm>
#include <functional>
#include <memory>

namespace likeness {

/// The indices [0, `count`). Subranges of `grain_size` indices or fewer are not split.
struct IndexRange {
  int count;
  int grain_size = 1;
};

/// Processes [begin, end). Type-erased, so that the scheduler is instantiated once.
using RangeBody = std::function<void(int begin, int end)>;

#ifndef LIKENESS_SERIAL

using TaskArena = tbb::task_arena;
/// Maps each subrange to the thread that ran it last, whose cache holds its data.
using AffinityPartitioner = tbb::affinity_partitioner;
template <class T>
using CacheAlignedAllocator = tbb::cache_aligned_allocator<T>;
using tbb::parallel_sort;

/// While it waits inside `function`, the calling thread runs no task from outside it.
void run_isolated(const auto& function) { tbb::this_task_arena::isolate(function); }

inline int get_hardware_thread_count() { return tbb::info::default_concurrency(); }
inline int get_arena_thread_count() { return tbb::this_task_arena::max_concurrency(); }
/// In [0, `get_arena_thread_count()`).
inline int get_thread_index() { return std::max(tbb::this_task_arena::current_thread_index(), 0); }

template <class... Partitioner>
void parallel_for_range(IndexRange range, const RangeBody& body, Partitioner&... partitioner) {
  tbb::parallel_for(
      tbb::blocked_range(0, range.count, range.grain_size),
      [&](const tbb::blocked_range<int>& part) { body(part.begin(), part.end()); }, partitioner...);
}

/// Sums `body(begin, end)` over the subranges. The result is deterministic only for integers.
template <class Sum, class Body>
Sum parallel_reduce(IndexRange range, const Body& body) {
  const auto add_part = [&](const tbb::blocked_range<int>& part, Sum sum) {
    return sum + body(part.begin(), part.end());
  };
  return tbb::parallel_reduce(tbb::blocked_range(0, range.count, range.grain_size), Sum{}, add_part,
                              std::plus());
}

#else

struct TaskArena {
  void initialize(int /*thread_count*/) {}
  decltype(auto) execute(const auto& function) { return function(); }
};
struct AffinityPartitioner {};
template <class T>
using CacheAlignedAllocator = std::allocator<T>;
inline constexpr auto parallel_sort = std::ranges::sort;

void run_isolated(const auto& function) { function(); }
inline int get_hardware_thread_count() { return 1; }
inline int get_arena_thread_count() { return 1; }
inline int get_thread_index() { return 0; }

void parallel_for_range(IndexRange range, const RangeBody& body, auto&... /*partitioner*/) {
  if (range.count > 0) body(0, range.count);
}

template <class Sum, class Body>
Sum parallel_reduce(IndexRange range, const Body& body) {
  return body(0, range.count);
}

#endif

/// Calls `body(index)` for each index in [0, `count`).
template <class Index, class Body>
void parallel_for(Index count, const Body& body) {
  parallel_for_range({static_cast<int>(count)}, [&body](int begin, int end) {
    for (int index = begin; index < end; ++index) body(static_cast<Index>(index));
  });
}

}  // namespace likeness
