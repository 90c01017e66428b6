// apply_constraints.hpp: converts an imported genome to genes that meet a run's constraints.
#pragma once
#include <optional>

#include "engine/geometry/constraints.hpp"
#include "likeness/evolution.hpp"

namespace likeness::engine {

/// Whether a gene that is on the grid is at least `min_thickness` thick.
[[nodiscard]] bool has_min_thickness(const Gene& gene, const Constraints& constraints);

/// The genome's genes on the target's canvas, or a background alone if there is no genome. Shapes
/// that meet the constraints are unchanged, and those of other kinds are removed,
/// for the run to replace: see `Progress::replaced_shape_count`.
[[nodiscard]] Genes apply_constraints(const std::optional<Genome>& genome, const Target& target,
                                      const Settings& settings, const Constraints& constraints);

}  // namespace likeness::engine
