// warp.cuh: what the lanes of one warp work out together. All 32 must make each call.
#pragma once
#include <cstdint>

#include "search/layout.hpp"

namespace likeness::engine::gpu {

inline constexpr unsigned all_lanes = 0xFFFFFFFFU;

__device__ inline int get_lane_index() { return static_cast<int>(threadIdx.x % warp_lanes); }
__device__ inline int get_warp_index() {
  return static_cast<int>((blockIdx.x * blockDim.x + threadIdx.x) / warp_lanes);
}

template <class T>
__device__ T warp_shuffle(T value, int lane) {
  return __shfl_sync(all_lanes, value, lane);
}

/// The sum over the lanes whose indices differ from this one's only in `bits`.
template <class T>
__device__ T warp_sum(T value, int bits = warp_lanes - 1) {
  LIKENESS_UNROLL
  for (int bit = 1; bit < warp_lanes; bit *= 2) {
    if ((bits & bit) != 0) value += __shfl_xor_sync(all_lanes, value, bit);
  }
  return value;
}

/// Lane i gets the warp's sum of `values[i]`. Each exchange halves what a lane holds, so this takes
/// about one shuffle a value, where summing them one by one would take five.
template <int Count, int Bit = 1>
__device__ __forceinline__ float warp_reduce_scatter(const float* values) {
  if constexpr (Bit == warp_lanes) {
    return values[0];
  } else {
    const bool odd = (get_lane_index() & Bit) != 0;
    float halved[(Count + 1) / 2];
    LIKENESS_UNROLL
    for (int i = 0; i < Count; i += 2) {
      const float first = values[i];
      const float second = values[i + 1 < Count ? i + 1 : i];
      halved[i / 2] =
          (odd ? second : first) + __shfl_xor_sync(all_lanes, odd ? first : second, Bit);
    }
    return warp_reduce_scatter<(Count + 1) / 2, 2 * Bit>(halved);
  }
}

/// The sum over this lane and the lanes that are a multiple of `stride` before it.
template <class T>
__device__ T warp_inclusive_scan(T value, int stride = 1) {
  LIKENESS_UNROLL
  for (int distance = stride; distance < warp_lanes; distance *= 2) {
    const T earlier = __shfl_up_sync(all_lanes, value, distance);
    if (get_lane_index() >= distance) value += earlier;
  }
  return value;
}

template <class T>
__device__ T warp_max(T value) {
  LIKENESS_UNROLL
  for (int bit = 1; bit < warp_lanes; bit *= 2)
    value = ::max(value, __shfl_xor_sync(all_lanes, value, bit));
  return value;
}

/// The first lane with the highest value.
__device__ inline int warp_argmax(float value) {
  return __ffs(static_cast<int>(__ballot_sync(all_lanes, !(value < warp_max(value))))) - 1;
}

/// Bit j of lane i's result is bit i of lane j's `bits`.
__device__ inline std::uint32_t warp_transpose_bits(std::uint32_t bits) {
  std::uint32_t low = 0xFFFFU;
  LIKENESS_UNROLL
  for (int shift = warp_lanes / 2; shift > 0; shift /= 2, low ^= low << shift) {
    const std::uint32_t other = __shfl_xor_sync(all_lanes, bits, shift);
    bits = (get_lane_index() & shift) == 0 ? (bits & low) | ((other & low) << shift)
                                           : (bits & ~low) | ((other & ~low) >> shift);
  }
  return bits;
}

template <class Integer>
__device__ void add_atomically(Integer& total, Integer value) {
  static_assert(sizeof(Integer) == sizeof(unsigned long long));
  atomicAdd(reinterpret_cast<unsigned long long*>(&total), static_cast<unsigned long long>(value));
}

}  // namespace likeness::engine::gpu
