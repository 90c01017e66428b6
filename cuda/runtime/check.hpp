// check.hpp: turns CUDA's status codes into exceptions.
#pragma once
#include <cuda_runtime_api.h>

namespace likeness::cuda {

/// Throws DeviceError, naming the failure and the calling line, unless `status` is success.
void check(cudaError_t status, const char* file = __builtin_FILE(), int line = __builtin_LINE());

/// Checks the kernel launch just before it.
inline void check_launch(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  check(cudaGetLastError(), file, line);
}

/// Clears the last error, so that the next launch does not report it. For destructors, which cannot
/// throw; a sticky error recurs at the next checked call.
inline void clear_error(cudaError_t status) noexcept {
  if (status != cudaSuccess) cudaGetLastError();
}

}  // namespace likeness::cuda
