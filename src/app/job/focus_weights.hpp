// focus_weights.hpp: the weight map for a FocusSource.
#pragma once
#include "likeness/config.hpp"
#include "likeness/evolution.hpp"

namespace likeness {

/// The map for `target.image`, or an empty one if there is no focus. Edge detection runs on
/// `device`. Throws UsageError for a box outside the image, and Error for an unreadable mask.
[[nodiscard]] WeightMap make_weight_map(const FocusSource& source, const Target& target,
                                        Device device = {});

}  // namespace likeness
