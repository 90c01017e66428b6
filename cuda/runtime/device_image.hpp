// device_image.hpp: an image in device memory, copied from and to pitched rows.
#pragma once
#include <cstddef>
#include <cstdint>

#include "likeness/image.hpp"
#include "runtime/buffer.hpp"

namespace likeness::cuda {

/// Keeps its source's pixel order, but not its padding, so kernels see one run of pixels. Zeros
/// follow, up to a multiple of `pixel_multiple`, so they also need no special case for its end.
class DeviceImage {
 public:
  static constexpr std::size_t pixel_multiple = 4;

  /// Queues a copy of the view's pixels. Throws UsageError if the view is not valid.
  DeviceImage(const ImageView& source, cudaStream_t stream);

  /// Queues a copy to rows that are `pitch` bytes apart, and leaves their padding alone. Throws
  /// UsageError if the pitch is shorter than a row.
  void download(void* pixels, std::size_t pitch, cudaStream_t stream) const;

  /// Its `pixels` are a device address.
  [[nodiscard]] const ImageView& view() const { return view_; }

 private:
  ImageView view_;
  DeviceBuffer<std::uint8_t> bytes_;
};

}  // namespace likeness::cuda
