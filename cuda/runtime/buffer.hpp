// buffer.hpp: arrays in device memory, and in host memory that the device copies at full speed.
#pragma once
#include <cstddef>
#include <span>
#include <type_traits>

#include "likeness/error.hpp"
#include "runtime/handle.hpp"

namespace likeness::cuda {

/// A move-only array whose elements start with no value.
template <class T, cudaError_t (*Allocate)(void**, std::size_t), auto Free>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;
  explicit Buffer(std::size_t size) : size_(size) {
    void* memory = nullptr;
    if (size > 0) check(Allocate(&memory, size * sizeof(T)));
    memory_.reset(static_cast<T*>(memory));
  }

  [[nodiscard]] T* data() const { return memory_.get(); }
  [[nodiscard]] std::size_t size() const { return memory_ ? size_ : 0; }
  [[nodiscard]] std::size_t size_bytes() const { return size() * sizeof(T); }

 private:
  Handle<T*, Free> memory_;
  std::size_t size_ = 0;
};

template <class T>
using PinnedBuffer = Buffer<T, cudaMallocHost, cudaFreeHost>;

/// Copies are only queued: leave the host's side alone until the stream has been synchronized.
template <class T>
class DeviceBuffer : public Buffer<T, cudaMalloc, cudaFree> {
 public:
  using Buffer<T, cudaMalloc, cudaFree>::Buffer;

  DeviceBuffer() = default;
  DeviceBuffer(std::span<const T> source, cudaStream_t stream) : DeviceBuffer(source.size()) {
    upload(source, stream);
  }

  void upload(std::span<const T> source, cudaStream_t stream) {
    check(cudaMemcpyAsync(get_checked_pointer(source.size()), source.data(), source.size_bytes(),
                          cudaMemcpyHostToDevice, stream));
  }

  void download(std::span<T> destination, cudaStream_t stream) const {
    check(cudaMemcpyAsync(destination.data(), get_checked_pointer(destination.size()),
                          destination.size_bytes(), cudaMemcpyDeviceToHost, stream));
  }

  /// Sets every byte to zero.
  void clear(cudaStream_t stream) {
    check(cudaMemsetAsync(this->data(), 0, this->size_bytes(), stream));
  }

 private:
  [[nodiscard]] T* get_checked_pointer(std::size_t count) const {
    if (count > this->size()) throw DeviceError("the copy's count exceeds the GPU buffer's size");
    return this->data();
  }
};

}  // namespace likeness::cuda
