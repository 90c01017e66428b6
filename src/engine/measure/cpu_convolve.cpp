// cpu_convolve.cpp: SIMD convolution.

#include <algorithm>
#include <span>

#include "engine/measure/cpu.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/measure/cpu_convolve.cpp"
#include <hwy/foreach_target.h>  // Compiles this file once for each instruction set.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace likeness::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Int32Tag = hn::ScalableTag<std::int32_t>;

/// Widens a row of samples, and repeats its ends as far as the taps and the last vector reach.
void pad_row(std::span<const Sample> row, int tap_count, std::span<std::int32_t> padded) {
  const auto interior = std::fill_n(padded.begin(), (tap_count - 1) / 2, row.front());
  std::fill(std::ranges::copy(row, interior).out, padded.end(), row.back());
}

void add_taps(std::span<const std::int32_t> taps, const std::int32_t* padded,
              std::span<std::int32_t> sums) {
  for (std::size_t x = 0; x < sums.size(); x += hn::Lanes(Int32Tag())) {
    auto sum = hn::LoadU(Int32Tag(), &sums[x]);
    for (std::size_t i = 0; i < taps.size(); ++i) {
      sum = hn::Add(sum,
                    hn::Mul(hn::Set(Int32Tag(), taps[i]), hn::LoadU(Int32Tag(), padded + x + i)));
    }
    hn::StoreU(sum, Int32Tag(), &sums[x]);
  }
}

void convolve_rows(const Plane& plane, const FixedPointKernel& taps, int top, int bottom,
                   Plane& result) {
  const auto width = static_cast<std::size_t>(plane.size.width);
  const auto tap_count = static_cast<std::size_t>(taps.size.width);
  std::vector<std::int32_t> sums(hwy::RoundUpTo(width, hn::Lanes(Int32Tag())));
  std::vector<std::int32_t> padded(sums.size() + tap_count);
  for (int y = top; y < bottom; ++y) {
    std::ranges::fill(sums, 0);
    for (int j = 0; j < taps.size.height; ++j) {
      const int source = get_tap_source(y, j, taps.size.height, plane.size.height);
      pad_row({&plane.samples[source * width], width}, taps.size.width, padded);
      add_taps({&taps.values[j * tap_count], tap_count}, padded.data(), sums);
    }
    Sample* responses = &result.samples[y * width];
    for (std::size_t x = 0; x < width; ++x) responses[x] = to_response(sums[x]);
  }
}

}  // namespace
}  // namespace likeness::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace likeness::cpu {

HWY_EXPORT(convolve_rows);

Plane convolve(const Plane& plane, const FixedPointKernel& taps) {
  Plane result(plane.size);
  parallel_for_range(make_row_range(plane.size), [&](int top, int bottom) {
    HWY_DYNAMIC_DISPATCH(convolve_rows)(plane, taps, top, bottom, result);
  });
  return result;
}

}  // namespace likeness::cpu
#endif
