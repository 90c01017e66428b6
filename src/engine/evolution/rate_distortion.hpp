// rate_distortion.hpp: minimizes error + lambda × bytes over the polygons of a genome.
#pragma once
#include <functional>

#include "likeness/evolution.hpp"

namespace likeness::engine {

/// Channels that are multiples of it take one hexadecimal digit.
inline constexpr int hex_digit_step = 17;

/// The stage's alpha range, narrowed to multiples of `hex_digit_step`. It may be empty.
[[nodiscard]] AlphaRange get_short_alpha_range(const Stage& stage);

/// Whether `settings` specify polygons with no constraint that the vertex annealer would violate,
/// on a job small enough for it to outperform further generations.
[[nodiscard]] bool supports_rate_distortion(const Settings& settings, const Target& target);

/// Runs `sweep_count` sweeps over the polygons, or fewer if `get_remaining_seconds` reaches 0. The
/// result has the vertex count of `settings`, and may exceed `budget` only after that deadline or
/// with no shapes left.
[[nodiscard]] Genome optimize_rate_distortion(const Genome& genome, const Target& target,
                                              const Settings& settings, const ByteBudget& budget,
                                              int sweep_count,
                                              const std::function<double()>& get_remaining_seconds);

}  // namespace likeness::engine
