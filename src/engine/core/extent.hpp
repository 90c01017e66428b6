// extent.hpp: fitting sizes and regions into one another.
#pragma once
#include "likeness/image.hpp"

namespace likeness {

/// The largest size in the proportions of `size` that fits in `bounds`; neither side falls below 1.
[[nodiscard]] Size fit_size(Size size, Size bounds);

/// Throws UsageError if `region` is empty or reaches outside an image of that size.
void check_region_bounds(Size size, Rect region);

}  // namespace likeness
