// svg_input.hpp: SVG documents as input, rasterized by librsvg.
#pragma once
#include <string_view>

#include "likeness/image.hpp"

// The document has no base URI, so librsvg loads no resource but `data:` URIs. Both functions throw
// UnsupportedImage with librsvg's message.
namespace likeness {

/// The intrinsic size in CSS pixels, else that of the viewBox, else that of the content.
[[nodiscard]] Size measure_svg(std::string_view document);

/// Renders the geometry at exactly `size`, with no resampling.
[[nodiscard]] Image rasterize_svg(std::string_view document, Size size);

}  // namespace likeness
