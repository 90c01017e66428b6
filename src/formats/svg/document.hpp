// document.hpp: the parts of an SVG document, which still and animated ones share.
#pragma once
#include <span>
#include <string>

#include "likeness/genome.hpp"
#include "likeness/svg.hpp"

namespace likeness::svg {

/// The blur's standard deviation, as a fraction of the image's longer side.
inline constexpr double blur_fraction = 0.04;

/// The largest aspect mismatch for which a placeholder omits the scale transform.
inline constexpr double max_placeholder_aspect_mismatch = 0.2;

/// The margin, in canvas pixels, that remains when `canvas` is scaled uniformly to fit `size`.
[[nodiscard]] double compute_aspect_mismatch(Size canvas, Size size);

/// Empty if the background is fully transparent.
[[nodiscard]] std::string format_background(const Genome& genome);
/// The shapes, in a group if they share any attributes.
[[nodiscard]] std::string format_shapes(std::span<const Shape> shapes);
/// A whole document: `content`, in canvas coordinates, scaled to the style's size, clipped to the
/// canvas and blurred if the style says so.
[[nodiscard]] std::string make_document(const std::string& content, const Genome& genome,
                                        const SvgStyle& style);

}  // namespace likeness::svg
