// render.hpp: genomes as pixels.
#pragma once
#include "likeness/genome.hpp"
#include "likeness/image.hpp"

namespace likeness {

/// Draws the genome, anti-aliased and stretched to `size`, on all CPU cores. Any thread may call
/// it. Throws UsageError for an empty size or an invalid genome.
[[nodiscard]] Image render(const Genome& genome, Size size);

/// Draws only `region` of that picture, in time and memory that follow the region: for bands of a
/// large export, and for zooming.
[[nodiscard]] Image render(const Genome& genome, Size size, Rect region);

}  // namespace likeness
