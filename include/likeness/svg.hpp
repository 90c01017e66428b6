// svg.hpp: genomes as SVG text.
#pragma once
#include <cstdint>
#include <optional>
#include <string>

#include "likeness/genome.hpp"

namespace likeness {

enum class SvgLayout : std::uint8_t {
  compact,    ///< The fewest bytes that preserve every number.
  primitive,  ///< For tools that parse primitive's output: a `rect`, then one `g` of shapes.
};

struct SvgStyle {
  std::optional<Size> size = {};  ///< The canvas is stretched to it. Unset: `Genome::picture`.
  bool blur = false;              ///< A Gaussian blur, as is usual for a web placeholder.
  SvgLayout layout = SvgLayout::compact;
};

/// The image that `render` draws, with geometry rounded to 0.01 canvas pixels. It keeps its aspect
/// ratio in any viewport, and is clipped to the canvas. Thread-safe. Throws UsageError for an empty
/// size or an invalid genome.
[[nodiscard]] std::string to_svg(const Genome& genome, const SvgStyle& style = {});

}  // namespace likeness
