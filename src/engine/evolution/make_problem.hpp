// make_problem.hpp: a target, as the pixels and weights that a back end measures against.
#pragma once
#include "engine/backend/problem.hpp"
#include "likeness/evolution.hpp"

namespace likeness::engine {

/// Throws UsageError if the target is empty, too large, or not the size of its focus.
void validate_target(const Target& target);

/// `image` composited over `settings.background`, if that is opaque.
[[nodiscard]] Image composite_over_background(Image image, const Settings& settings);

/// The target that the search fits. With `no_spill`, its alpha is resampled from the source's,
/// so that shapes inside the mask can match it. If there is no mask to keep and no visible
/// transparency, it is made opaque, so that it gets a background.
[[nodiscard]] Target make_search_target(Target target, const Settings& settings);

[[nodiscard]] Problem make_problem(const Target& target, const Settings& settings);

}  // namespace likeness::engine
