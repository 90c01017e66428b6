// stream.hpp: a queue of work on the current device.
#pragma once
#include "runtime/handle.hpp"

namespace likeness::cuda {

/// Non-blocking, so that runs on one device do not synchronize through the default stream.
class Stream {
 public:
  Stream() {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    stream_.reset(stream);
  }

  operator cudaStream_t() const { return stream_.get(); }

  /// Waits for all that was queued, and throws DeviceError if any of it failed.
  void synchronize() const { check(cudaStreamSynchronize(*this)); }

 private:
  Handle<cudaStream_t, cudaStreamDestroy> stream_;
};

}  // namespace likeness::cuda
