// genome.hpp: a picture made of shapes.
#pragma once
#include <vector>

#include "likeness/image.hpp"
#include "likeness/shape.hpp"

namespace likeness {

struct Genome {
  Size canvas;   ///< The working size: the shapes' coordinates are pixels of it.
  Size picture;  ///< The source picture's own size, which exports have by default.
  Color background;
  std::vector<Shape> shapes;  ///< Bottom first.

  bool operator==(const Genome&) const = default;
};

/// Throws UsageError, naming the shape, if a size, count or number is not finite or past a limit.
void validate(const Genome& genome);

/// The same picture on another canvas.
[[nodiscard]] Genome rescaled(Genome genome, Size canvas);

}  // namespace likeness
