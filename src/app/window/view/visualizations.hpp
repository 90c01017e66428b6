// visualizations.hpp: the checkerboard, the error heat map and shape outlines.
#pragma once
#include "likeness/genome.hpp"

namespace likeness::window {

/// The error, in [0, 255], at which the heat map saturates.
inline constexpr int max_heat_map_error = 64;

[[nodiscard]] Color get_heat_color(int error);

/// `cell_size` is in pixels.
[[nodiscard]] Image composite_over_checkerboard(Image image, int cell_size);

/// Maps each pixel's RMS difference to a color.
[[nodiscard]] Image make_heat_map(const Image& target, const Image& result);

/// Outlines of the shapes in `region` of the genome, scaled to `size`.
[[nodiscard]] Image draw_outlines(const Genome& genome, Size size, Rect region, float line_width);

}  // namespace likeness::window
