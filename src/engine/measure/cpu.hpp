// cpu.hpp: measurements on all cores, with the widest SIMD that they have. Inputs are valid.
#pragma once
#include <cstdint>

#include "engine/core/parallel.hpp"
#include "engine/measure/convolution.hpp"
#include "likeness/image.hpp"

namespace likeness::cpu {

/// The grain size is large enough for a task to take longer than waking a thread.
inline IndexRange make_row_range(Size size) {
  return {size.height, std::max(1, 65536 / size.width)};
}

[[nodiscard]] std::uint64_t squared_error(const ImageView& a, const ImageView& b);
[[nodiscard]] std::uint64_t twice_composited_error(const Image& a, const Image& b);
[[nodiscard]] Plane convolve(const Plane& plane, const FixedPointKernel& taps);

}  // namespace likeness::cpu
