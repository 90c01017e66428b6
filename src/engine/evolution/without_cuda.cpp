// The CUDA back end of a build without CUDA, which throws DeviceError.
#ifndef LIKENESS_HAS_CUDA
#include "engine/backend/backend.hpp"
#include "likeness/device.hpp"
#include "likeness/error.hpp"

namespace likeness::engine {

std::unique_ptr<Backend> make_cuda_backend(const Problem& /*problem*/, PoolSize /*size*/,
                                           int /*device_index*/) {
  throw DeviceError(why_no_gpu());
}

}  // namespace likeness::engine
#endif
