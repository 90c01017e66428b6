// convolution.hpp: convolution in fixed point, so that every device gives the same answer.
#pragma once
#include <cstdint>
#include <vector>

#include "engine/core/portable.hpp"
#include "likeness/device.hpp"
#include "likeness/focus.hpp"

namespace likeness {

/// From 0 up to, but not including, `sample_limit`.
using Sample = std::int16_t;
inline constexpr int sample_limit = 1 << 12;

/// One channel, in row-major order.
struct Plane {
  explicit Plane(Size extent) : size(extent), samples(extent.area()) {}

  Size size;
  std::vector<Sample> samples;
};

/// A kernel in fixed point, mirrored, so that taps and samples are read in the same direction.
struct FixedPointKernel {
  static constexpr int fraction_bits = 18;  ///< With a sample's 12, any sum fits 32 bits.

  /// Scales by the power of two that brings the magnitudes' sum to between a half and one, which
  /// keeps a kernel of small integers exact. Throws UsageError as `edge_focus` says.
  explicit FixedPointKernel(const Kernel& kernel);

  Size size;
  std::vector<std::int32_t> values;
};

/// Along one axis, the sample that tap number `tap` reads for `position`. It is clamped to the
/// edge.
LIKENESS_PORTABLE int get_tap_source(int position, int tap, int tap_count, int length) {
  const int source = position + tap - (tap_count - 1) / 2;
  return source < 0 ? 0 : (source < length ? source : length - 1);
}

/// The magnitude of a sum of taps times samples.
LIKENESS_PORTABLE Sample to_response(std::int32_t sum) {
  const int magnitude = ((sum < 0 ? -sum : sum) + (1 << (FixedPointKernel::fraction_bits - 1))) >>
                        FixedPointKernel::fraction_bits;
  return static_cast<Sample>(magnitude < sample_limit ? magnitude : sample_limit - 1);
}

/// The magnitude of the convolution. Throws DeviceError if the GPU asked for can't be used.
[[nodiscard]] Plane convolve(const Plane& plane, const FixedPointKernel& taps, Device device);

}  // namespace likeness
