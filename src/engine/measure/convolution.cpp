#include "engine/measure/convolution.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/measure/cpu.hpp"
#include "engine/measure/cuda.hpp"
#include "likeness/error.hpp"
#include "likeness/limits.hpp"

namespace likeness {
namespace {

/// Throws UsageError if `kernel` is invalid.
double compute_checked_l1_norm(const Kernel& kernel) {
  const auto [width, height] = kernel.size;
  if (width < 1 || height < 1 || kernel.size.longer_side() > limits::kernel_size) {
    throw UsageError(fmt::format("the kernel is {}x{}, and each side must be from 1 to {}", width,
                                 height, limits::kernel_size));
  }
  if (kernel.values.size() != kernel.size.area()) {
    throw UsageError(fmt::format("the {}x{} kernel has {} values; expected one per element", width,
                                 height, kernel.values.size()));
  }
  double magnitude = 0;
  for (const float value : kernel.values) magnitude += std::abs(value);
  if (!std::isfinite(magnitude)) throw UsageError("the kernel has a value that is not finite");
  if (magnitude == 0)
    throw UsageError("the kernel is all zeros; at least one value must be nonzero");
  return magnitude;
}

}  // namespace

FixedPointKernel::FixedPointKernel(const Kernel& kernel) : size(kernel.size) {
  const int exponent = static_cast<int>(std::ceil(std::log2(compute_checked_l1_norm(kernel))));
  for (const double value : kernel.values) {
    values.push_back(
        static_cast<std::int32_t>(std::lround(std::ldexp(value, fraction_bits - exponent))));
  }
  std::ranges::reverse(values);
}

Plane convolve(const Plane& plane, const FixedPointKernel& taps, Device device) {
  if (device.kind != Device::Kind::cuda) return cpu::convolve(plane, taps);
  return cuda::convolve(plane, taps, cuda::get_checked_device_index(device));
}

}  // namespace likeness
