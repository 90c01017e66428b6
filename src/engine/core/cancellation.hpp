// cancellation.hpp: cooperative cancellation, by a flag or a deadline.
#pragma once
#include <atomic>
#include <chrono>

namespace likeness::engine {

using Clock = std::chrono::steady_clock;

struct CancellationToken {
  std::atomic<bool> cancelled = false;
  Clock::time_point deadline = Clock::time_point::max();

  [[nodiscard]] bool stop_requested() const { return cancelled || Clock::now() >= deadline; }
};

}  // namespace likeness::engine
