#include <fmt/core.h>

#include <algorithm>

#include "engine/measure/cuda.hpp"
#include "likeness/error.hpp"
#include "runtime/device.hpp"

namespace likeness::cuda {
namespace {

/// The oldest compute capability that this toolkit compiles for, as 10 * major + minor.
constexpr int min_capability = CUDART_VERSION >= 13000 ? 75 : 50;

/// Throws DeviceError if the runtime can't load this build's kernels on device `index`.
void check_kernel_image(const cudaDeviceProp& properties, int index) {
  // Loading creates a context, which is slow and takes device memory. Discrete GPUs don't need the
  // test: they run code for any lower minor version of their architecture.
  const auto is_compatible = [&](int architecture) {
    return architecture / 100 == properties.major && architecture / 10 % 10 <= properties.minor;
  };
  if (properties.integrated == 0 &&
      std::ranges::any_of(get_compiled_architectures(), is_compatible)) {
    return;
  }
  set_device(index);
  cudaFuncAttributes attributes{};
  const cudaError_t status = cudaFuncGetAttributes(&attributes, get_probe_kernel());
  if (status == cudaSuccess) return;
  clear_error(status);
  throw DeviceError(fmt::format(
      "cuda:{0} ({1}, sm_{2}{3}) can't load this build's kernels: {4}; build likeness with "
      "-DCMAKE_CUDA_ARCHITECTURES={2}{3}",
      index, properties.name, properties.major, properties.minor, cudaGetErrorString(status)));
}

}  // namespace

CudaEnvironment query_environment() {
  CudaEnvironment environment;
  environment.runtime_version = CUDART_VERSION;
  cudaError_t status = cudaDriverGetVersion(&environment.driver_version);
  if (status == cudaSuccess) status = cudaGetDeviceCount(&environment.usable_device_count);
  if (status != cudaSuccess) {
    environment.usable_device_count = 0;
    environment.failure = cudaGetErrorString(status);
    clear_error(status);
  }
  return environment;
}

DeviceInfo describe_device(int index) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, index));
  if (10 * properties.major + properties.minor < min_capability) {
    throw DeviceError(fmt::format(
        "the {} has compute capability {}.{}, which is too old for this build's CUDA {}",
        properties.name, properties.major, properties.minor, CUDART_VERSION / 1000));
  }
  check_kernel_image(properties, index);
  return {{Device::Kind::cuda, index}, properties.name, properties.totalGlobalMem};
}

void initialize_device(int index) { set_device(index); }

}  // namespace likeness::cuda
