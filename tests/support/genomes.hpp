// genomes.hpp: random shapes and genomes, generated from each kind's parameter types.
#pragma once
#include <span>

#include "engine/core/random.hpp"
#include "likeness/genome.hpp"

namespace likeness::test {

/// A valid shape, at least a few pixels thick and mostly inside `canvas`.
[[nodiscard]] Shape make_random_shape(ShapeKind kind, Size canvas, engine::Random& random);
/// Cycles through the kinds.
[[nodiscard]] Genome make_random_genome(Size canvas, int shape_count, Color background,
                                        unsigned seed = 1,
                                        std::span<const ShapeKind> kinds = shape_kinds());
/// Cycles through `kinds` on a 96x64 canvas, for a 192x128 source image.
[[nodiscard]] Genome make_sample_genome(int shape_count,
                                        std::span<const ShapeKind> kinds = shape_kinds());

}  // namespace likeness::test
