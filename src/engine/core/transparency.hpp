// transparency.hpp: measurements of a target's alpha channel.
#pragma once
#include <optional>

#include "likeness/evolution.hpp"

namespace likeness {

/// False if treating the target as opaque changes its composited RMSE by at most 1. It is measured
/// on `source_alpha`, if the target has one.
[[nodiscard]] bool has_visible_transparency(const Target& target);

/// The thickness in pixels of the thin features of `mask`: the 2nd percentile of the lengths of the
/// horizontal and vertical runs with alpha of at least 128. Unset if no run ends inside the mask.
[[nodiscard]] std::optional<int> estimate_feature_thickness(const AlphaMask& mask);

}  // namespace likeness
