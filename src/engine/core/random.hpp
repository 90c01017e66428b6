// random.hpp: counter-based random numbers, which are independent of thread scheduling.
#pragma once
#include <cstdint>

#include "engine/core/portable.hpp"

namespace likeness::engine {

/// An integer hash with full avalanche.
LIKENESS_PORTABLE constexpr std::uint32_t hash32(std::uint32_t x) {
  x = (x ^ (x >> 16U)) * 0x7FEB352DU;
  x = (x ^ (x >> 15U)) * 0x846CA68BU;
  return x ^ (x >> 16U);
}

/// The finalizer of SplitMix64.
LIKENESS_PORTABLE std::uint64_t hash64(std::uint64_t x) {
  x = (x ^ (x >> 30U)) * 0xBF58476D1CE4E5B9U;
  x = (x ^ (x >> 27U)) * 0x94D049BB133111EBU;
  return x ^ (x >> 31U);
}

class Random {
 public:
  Random() = default;
  LIKENESS_PORTABLE constexpr explicit Random(std::uint64_t seed)
      : state_(hash32(static_cast<std::uint32_t>(seed) ^
                      hash32(static_cast<std::uint32_t>(seed >> 32U) + 1))) {}

  /// An independent stream for each `stream_index`, such as a generation or a candidate index.
  [[nodiscard]] LIKENESS_PORTABLE Random fork(int stream_index) const {
    Random child;
    child.state_ = hash32(hash32(state_ ^ 0x5BD1E995U) + static_cast<std::uint32_t>(stream_index));
    return child;
  }

  LIKENESS_PORTABLE std::uint32_t next_uint32() {
    state_ += 0x9E3779B9U;
    return hash32(state_);
  }
  /// In [0, 1).
  LIKENESS_PORTABLE float uniform() {
    return static_cast<float>(static_cast<std::int32_t>(next_uint32() >> 8U)) * 0x1p-24F;
  }
  LIKENESS_PORTABLE float uniform_real(float low, float high) {
    return low + (high - low) * uniform();
  }
  LIKENESS_PORTABLE int uniform_int(int count) {
    return static_cast<int>((std::uint64_t{next_uint32()} * static_cast<std::uint64_t>(count)) >>
                            32U);
  }
  LIKENESS_PORTABLE bool bernoulli(float probability) { return uniform() < probability; }

 private:
  std::uint32_t state_ = 0;
};

}  // namespace likeness::engine
