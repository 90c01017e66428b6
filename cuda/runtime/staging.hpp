// staging.hpp: copies to and from pageable host memory, through one pinned buffer.
#pragma once
#include <algorithm>
#include <cstring>
#include <utility>

#include "runtime/buffer.hpp"
#include "runtime/stream.hpp"

namespace likeness::cuda {

/// A copy from pageable memory would wait for the stream, and pinning each array takes too long.
class Staging {
 public:
  Staging(const Stream& stream, std::size_t byte_count) : stream_(stream), pinned_(byte_count) {}

  /// Queues the copy. `from` may be changed as soon as this returns.
  void upload(void* to, std::span<const std::byte> from) {
    for (std::size_t first = 0; first < from.size(); first += pinned_.size()) {
      const std::size_t count = std::min(pinned_.size(), from.size() - first);
      std::byte* staged = allocate(count);
      std::memcpy(staged, &from[first], count);
      check(cudaMemcpyAsync(static_cast<std::byte*>(to) + first, staged, count,
                            cudaMemcpyHostToDevice, stream_));
    }
  }

  /// Waits for the stream, and for the copy.
  void download(std::span<std::byte> to, const void* from) {
    for (std::size_t first = 0; first < to.size(); first += pinned_.size()) {
      const std::size_t count = std::min(pinned_.size(), to.size() - first);
      // The stream has finished every earlier upload before it overwrites their bytes.
      check(cudaMemcpyAsync(pinned_.data(), static_cast<const std::byte*>(from) + first, count,
                            cudaMemcpyDeviceToHost, stream_));
      synchronize();
      std::memcpy(&to[first], pinned_.data(), count);
    }
  }

  void synchronize() {
    stream_.synchronize();
    used_byte_count_ = 0;
  }

 private:
  std::byte* allocate(std::size_t count) {
    if (used_byte_count_ + count > pinned_.size()) synchronize();
    return pinned_.data() + std::exchange(used_byte_count_, used_byte_count_ + count);
  }

  const Stream& stream_;
  PinnedBuffer<std::byte> pinned_;
  std::size_t used_byte_count_ = 0;
};

}  // namespace likeness::cuda
