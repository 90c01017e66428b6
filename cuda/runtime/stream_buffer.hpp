// stream_buffer.hpp: device arrays that are allocated and freed in a stream's order.
#pragma once
#include <cstddef>
#include <memory>

#include "runtime/check.hpp"

namespace likeness::cuda {

/// Unlike cudaFree, freeing it does not wait for the other streams, so runs that share a device do
/// not stall one another. The stream must outlive the buffer.
template <class T>
class StreamBuffer {
 public:
  /// Returns the array. If it has to grow, its values are lost and it is zeroed.
  T* reserve(std::size_t count, cudaStream_t stream) {
    if (count <= capacity_) return data();
    memory_.reset();
    capacity_ = 0;
    void* memory = nullptr;
    check(cudaMallocAsync(&memory, count * sizeof(T), stream));
    memory_ = Pointer(static_cast<T*>(memory), Deleter{stream});
    check(cudaMemsetAsync(memory, 0, count * sizeof(T), stream));
    capacity_ = count;
    return data();
  }

  [[nodiscard]] T* data() const { return memory_.get(); }

 private:
  struct Deleter {
    cudaStream_t stream;
    void operator()(T* memory) const noexcept { clear_error(cudaFreeAsync(memory, stream)); }
  };
  using Pointer = std::unique_ptr<T, Deleter>;

  Pointer memory_{nullptr, Deleter{nullptr}};
  std::size_t capacity_ = 0;
};

}  // namespace likeness::cuda
