// kernel_image.cu: the device code that this build contains.
#include "runtime/device.hpp"

namespace likeness::cuda {
namespace {

__global__ void probe_kernel() {}

}  // namespace

std::vector<int> get_compiled_architectures() { return {__CUDA_ARCH_LIST__}; }

const void* get_probe_kernel() { return reinterpret_cast<const void*>(probe_kernel); }

}  // namespace likeness::cuda
