// fixtures.hpp: a reference renderer, and short runs.
#pragma once
#include <vector>

#include "likeness/evolution.hpp"
#include "support/genomes.hpp"

namespace likeness::test {

[[nodiscard]] std::vector<ShapeKind> get_all_kinds();

/// The fraction of 16×16 points in the pixel at x, y that lie inside the shape's outline.
[[nodiscard]] float compute_sampled_coverage(const Shape& shape, int x, int y);
/// Blends every shape at every pixel, in doubles, with `coverage_at`.
[[nodiscard]] Image render_reference(const Genome& genome);

/// A short run.
[[nodiscard]] Settings make_quick_settings(Device device, int shapes = 24);
[[nodiscard]] Genome evolve_genome(const Target& target, const Settings& settings);
/// The mean of the final RMSE over seeds 1 to `seed_count`.
[[nodiscard]] double compute_mean_rmse(const Image& image, Settings settings, int seed_count);

}  // namespace likeness::test
