// make_constraints.hpp: converts Settings to Constraints.
#pragma once
#include "engine/geometry/constraints.hpp"
#include "likeness/evolution.hpp"

namespace likeness::engine {

/// `length` in pixels of `target.image`.
[[nodiscard]] float to_canvas_pixels(Length length, const Target& target);

/// With no layer frozen. Throws UsageError for size or thickness limits that no shape could meet.
[[nodiscard]] Constraints make_constraints(const Target& target, const Settings& settings);

/// The constraints during `stage`: earlier stages with `frozen` set are not trainable.
[[nodiscard]] Constraints freeze_earlier_stages(Constraints constraints, const Settings& settings,
                                                int stage);

}  // namespace likeness::engine
