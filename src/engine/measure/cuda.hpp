// cuda.hpp: the CUDA entry points, defined in cuda/measure or in without_cuda.cpp.
#pragma once
#include "engine/measure/convolution.hpp"
#include "engine/measure/cuda_environment.hpp"
#include "likeness/device.hpp"

namespace likeness::cuda {

[[nodiscard]] CudaEnvironment query_environment();

/// The index of a GPU. Throws DeviceError, saying why, if it can't be used.
[[nodiscard]] inline int get_checked_device_index(Device device) {
  return describe(device).device.index;
}

// `index` must be below `usable_device_count`. These throw DeviceError if the device fails.

[[nodiscard]] DeviceInfo describe_device(int index);
void initialize_device(int index);

[[nodiscard]] std::uint64_t squared_error(const ImageView& a, const ImageView& b, int index);
[[nodiscard]] std::uint64_t twice_composited_error(const Image& a, const Image& b, int index);
[[nodiscard]] Plane convolve(const Plane& plane, const FixedPointKernel& taps, int index);

}  // namespace likeness::cuda
