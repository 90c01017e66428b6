// fitness.hpp: how far one picture is from another.
#pragma once
#include <cstdint>

#include "likeness/device.hpp"
#include "likeness/image.hpp"

namespace likeness {

/// The exact sum of squared R, G and B differences; alpha and padding are ignored. Every device
/// gives the same number. Any thread may call it. Throws UsageError if the views are empty or
/// differ in size, and DeviceError if the GPU asked for can't be used. `automatic` picks the
/// CPU, which reads the pictures faster than they could be sent to a card.
[[nodiscard]] std::uint64_t squared_error(const ImageView& a, const ImageView& b,
                                          Device device = {});

/// As above, but transparency counts: the mean, rounded down, of the errors when both pictures lie
/// over black and over white. For opaque pictures it equals `squared_error`.
[[nodiscard]] std::uint64_t composited_error(const Image& a, const Image& b, Device device = {});

/// Root mean squared error on the 0-255 scale, from either sum over a picture of `size`.
[[nodiscard]] double rmse(std::uint64_t error, Size size);

}  // namespace likeness
