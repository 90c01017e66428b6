#include "likeness/fitness.hpp"

#include <cmath>

#include "engine/core/pixel_layout.hpp"
#include "engine/measure/cpu.hpp"
#include "engine/measure/cuda.hpp"

namespace likeness {

std::uint64_t squared_error(const ImageView& a, const ImageView& b, Device device) {
  static_cast<void>(get_checked_layout(a));
  static_cast<void>(get_checked_layout(b));
  check_same_size(a.size, b.size);
  if (device.kind != Device::Kind::cuda) return cpu::squared_error(a, b);
  return cuda::squared_error(a, b, cuda::get_checked_device_index(device));
}

std::uint64_t composited_error(const Image& a, const Image& b, Device device) {
  check_image(a);
  check_image(b);
  check_same_size(a.size, b.size);
  if (device.kind != Device::Kind::cuda) return cpu::twice_composited_error(a, b) / 2;
  return cuda::twice_composited_error(a, b, cuda::get_checked_device_index(device)) / 2;
}

double rmse(std::uint64_t error, Size size) {
  return std::sqrt(static_cast<double>(error) / (3 * static_cast<double>(size.area())));
}

}  // namespace likeness
