// resampling.hpp: scaling of decoded images and of their alpha channels.
#pragma once
#include "app/media/decoding/vips.hpp"

namespace likeness {

/// 8-bit RGB or RGBA `image` at exactly `size`, filtered with premultiplied alpha. Enlargement is
/// nearest-neighbour for pixel art and bilinear otherwise, and keeps alpha 0 where the source has
/// it.
[[nodiscard]] vips::VImage resample_image(vips::VImage image, Size size);

/// One-band 8-bit `image` at exactly `size`. Each output pixel is the minimum of the source pixels
/// that it overlaps. The source is read once, from top to bottom.
[[nodiscard]] vips::VImage resample_by_minimum(const vips::VImage& image, Size size);

}  // namespace likeness
