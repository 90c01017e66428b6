#include "runtime/device_image.hpp"

#include "engine/core/pixel_layout.hpp"

namespace likeness::cuda {
namespace {

void copy_rows(void* destination, std::size_t destination_pitch, const ImageView& source,
               cudaMemcpyKind direction, cudaStream_t stream) {
  const std::size_t row_bytes = Size{get_checked_layout(source).bytes, source.size.width}.area();
  check(cudaMemcpy2DAsync(destination, destination_pitch, source.pixels, source.pitch, row_bytes,
                          static_cast<std::size_t>(source.size.height), direction, stream));
}

}  // namespace

DeviceImage::DeviceImage(const ImageView& source, cudaStream_t stream) : view_(source) {
  const auto pixel_bytes = static_cast<std::size_t>(get_checked_layout(source).bytes);
  const std::size_t pixel_data_bytes = source.size.area() * pixel_bytes;
  const std::size_t padding_bytes = (pixel_multiple - 1) * pixel_bytes;
  bytes_ = DeviceBuffer<std::uint8_t>(pixel_data_bytes + padding_bytes);
  view_.pixels = bytes_.data();
  view_.pitch = static_cast<std::size_t>(source.size.width) * pixel_bytes;
  check(cudaMemsetAsync(bytes_.data() + pixel_data_bytes, 0, padding_bytes, stream));
  copy_rows(bytes_.data(), view_.pitch, source, cudaMemcpyHostToDevice, stream);
}

void DeviceImage::download(void* pixels, std::size_t pitch, cudaStream_t stream) const {
  static_cast<void>(get_checked_layout({pixels, view_.size, pitch, view_.order}));
  copy_rows(pixels, pitch, view_, cudaMemcpyDeviceToHost, stream);
}

}  // namespace likeness::cuda
