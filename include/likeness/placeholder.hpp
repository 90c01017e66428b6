// placeholder.hpp: the SVG with the lowest error that fits a byte budget.
#pragma once
#include <optional>
#include <string>

#include "likeness/evolution.hpp"
#include "likeness/svg.hpp"

namespace likeness {

struct Placeholder {
  int max_bytes = 1000;
  SvgStyle style = {};              ///< The style that the bytes are measured in.
  bool keeps_shape_count = false;   ///< `Settings::shape_count` is an upper limit; else ignored.
  bool keeps_kinds = false;         ///< Otherwise polygons replace the default `Stage::kinds`.
  bool keeps_vertex_count = false;  ///< Otherwise each polygon's count is optimized.
};

/// The size to scale `Target::image` to, from the source's size. It keeps coordinates short.
[[nodiscard]] Size get_placeholder_working_size(Size source, int max_bytes);

/// A run with a `ByteBudget`, a coarse grid and about as many shapes as fit. When it is over, even
/// by cancellation, `to_svg(best(), placeholder.style)` fits. Throws as Evolution does, and
/// UsageError if one shape per stage does not fit or if the SVG cannot represent a stroke width.
[[nodiscard]] Evolution start_placeholder(Target target, Settings settings,
                                          const Placeholder& placeholder,
                                          const std::optional<Genome>& start = std::nullopt);

/// Runs `start_placeholder` to its end, and returns the SVG.
[[nodiscard]] std::string make_placeholder_svg(Target target, Settings settings = {},
                                               const Placeholder& placeholder = {});

}  // namespace likeness
