// resident_error.hpp: the error between images that are already on the device.
#pragma once
#include <cstdint>

#include "runtime/device_image.hpp"

namespace likeness::cuda {

/// Queues the work of adding the exact RGB squared error to `*total`, which is in device memory.
/// Throws UsageError if the sizes differ.
void add_squared_error(const DeviceImage& a, const DeviceImage& b, std::uint64_t* total,
                       cudaStream_t stream);

}  // namespace likeness::cuda
