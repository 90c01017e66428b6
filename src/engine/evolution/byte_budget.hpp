// byte_budget.hpp: shape counts and alphas that fit a `ByteBudget`.
#pragma once
#include "likeness/evolution.hpp"

namespace likeness::engine {

/// How many shapes would fit, at the mean size of those in `genome`.
[[nodiscard]] int estimate_shape_capacity(const Genome& genome, const ByteBudget& budget);

/// Shapes are removed from the last stages first, and added to the last.
[[nodiscard]] Settings resize_stages(Settings settings, int shape_count);

/// Rounds each alpha to one hexadecimal digit, if its stage allows that.
[[nodiscard]] Genome quantize_alphas(Genome genome, const Settings& settings);

[[noreturn]] void throw_budget_too_small(const ByteBudget& budget, int required_bytes);

}  // namespace likeness::engine
