#include "runtime/check.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "likeness/error.hpp"

namespace likeness::cuda {

void check(cudaError_t status, const char* file, int line) {
  if (status == cudaSuccess) return;
  clear_error(status);
  throw DeviceError(fmt::format("the GPU failed: {} ({} at {}:{})", cudaGetErrorString(status),
                                cudaGetErrorName(status),
                                std::filesystem::path(file).filename().string(), line));
}

}  // namespace likeness::cuda
