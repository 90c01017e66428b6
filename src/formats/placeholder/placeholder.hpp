// placeholder.hpp: the settings and byte budget that `start_placeholder` gives the engine.
#pragma once
#include "likeness/placeholder.hpp"

namespace likeness {

[[nodiscard]] ByteBudget make_byte_budget(const Placeholder& placeholder);

/// `settings` with a coarse grid and about as many shapes as fit. A `start` that fits keeps all its
/// shapes.
[[nodiscard]] Settings plan_placeholder(Settings settings, const Target& target,
                                        const Placeholder& placeholder,
                                        const std::optional<Genome>& start = std::nullopt);

}  // namespace likeness
