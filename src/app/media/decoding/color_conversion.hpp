// color_conversion.hpp: decoded samples of any format and colour space to 8-bit sRGB.
#pragma once
#include "app/media/decoding/tags/image_tags.hpp"
#include "app/media/decoding/vips.hpp"

namespace likeness {

/// 8-bit sRGB, with straight alpha if `image` has alpha. No pixel is computed by this call. Throws
/// UnsupportedImage if the samples have no defined SDR interpretation.
[[nodiscard]] vips::VImage convert_to_srgb(vips::VImage image, const ImageTags& tags);

}  // namespace likeness
