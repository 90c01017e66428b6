// focus.hpp: weight maps, which say where detail matters.
#pragma once
#include <cstdint>
#include <vector>

#include "likeness/device.hpp"
#include "likeness/image.hpp"

namespace likeness {

/// One weight a pixel, row after row, which multiplies that pixel's squared error. A weight of 0
/// counts as 1, so that no part is left to chance. An empty map weighs all pixels alike.
struct WeightMap {
  Size size;
  std::vector<std::uint8_t> weights;

  bool operator==(const WeightMap&) const = default;
};

/// A convolution kernel, row after row.
struct Kernel {
  Size size;
  std::vector<float> values;

  bool operator==(const Kernel&) const = default;
};

// Any thread may call the functions below.

/// Favours `box`, in pixels of `size`. Throws UsageError if the box misses the picture.
[[nodiscard]] WeightMap box_focus(Size size, Rect box);

/// The kernel that `edge_focus` uses unless it is given another.
[[nodiscard]] Kernel default_edge_kernel();

/// Weights the pixels where the image's luminance responds strongly to `kernel`, whose scale does
/// not matter. Every device gives the same map. Throws UsageError for an empty image or an empty,
/// all-zero, oversized or non-finite kernel, and DeviceError if the GPU asked for can't be used.
[[nodiscard]] WeightMap edge_focus(const Image& image, const Kernel& kernel = default_edge_kernel(),
                                   Device device = {});

}  // namespace likeness
