// The CUDA entry points of a build without CUDA, which lists no devices.
#ifndef LIKENESS_HAS_CUDA
#include "engine/measure/cuda.hpp"
#include "likeness/error.hpp"

namespace likeness::cuda {
namespace {

[[noreturn]] void throw_device_error() { throw DeviceError(why_no_gpu()); }

}  // namespace

CudaEnvironment query_environment() { return {}; }
DeviceInfo describe_device(int) { throw_device_error(); }
void initialize_device(int) { throw_device_error(); }
std::uint64_t squared_error(const ImageView&, const ImageView&, int) { throw_device_error(); }
std::uint64_t twice_composited_error(const Image&, const Image&, int) { throw_device_error(); }
Plane convolve(const Plane&, const FixedPointKernel&, int) { throw_device_error(); }

}  // namespace likeness::cuda
#endif
