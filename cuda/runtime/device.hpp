// device.hpp: the device that this thread is working on.
#pragma once
#include <vector>

#include "runtime/check.hpp"

namespace likeness::cuda {

/// An attribute of the current device, such as cudaDevAttrMultiProcessorCount.
[[nodiscard]] inline int get_device_attribute(cudaDeviceAttr attribute) {
  int index = 0;
  check(cudaGetDevice(&index));
  int value = 0;
  check(cudaDeviceGetAttribute(&value, attribute, index));
  return value;
}

/// Sets this thread's device; every CUDA entry point calls it first. The previous device is not
/// restored, because selecting a device creates its context, which costs time and memory.
inline void set_device(int index) { check(cudaSetDevice(index)); }

/// This build's architectures, each as 100 * major + 10 * minor.
[[nodiscard]] std::vector<int> get_compiled_architectures();
/// An empty kernel, compiled for those architectures.
[[nodiscard]] const void* get_probe_kernel();

}  // namespace likeness::cuda
