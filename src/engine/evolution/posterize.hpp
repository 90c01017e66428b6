// posterize.hpp: the search target for opaque shapes with palette colours.
//
// Such shapes can mix two colours only by covering part of a pixel. Fitted to a colour between two
// palette entries, they form hairlines and sub-pixel gaps, which show as scratches when enlarged.
// A minimum thickness prevents the hairlines but not the gaps. A posterized target rewards neither.
#pragma once
#include "likeness/evolution.hpp"

namespace likeness::engine {

/// Whether there is a palette, and every stage has an alpha of 255 and a `min_thickness` that is
/// not 0.
[[nodiscard]] bool needs_posterizing(const Settings& settings);

/// If `needs_posterizing`, gives each opaque pixel that is not on an edge the nearest colour of the
/// palette and the background.
[[nodiscard]] Target posterize_target(Target target, const Settings& settings);

}  // namespace likeness::engine
