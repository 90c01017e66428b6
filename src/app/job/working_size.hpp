// working_size.hpp: the resolution at which an image is fitted.
#pragma once
#include "formats/settings/options.hpp"
#include "likeness/image.hpp"

namespace likeness {

/// Whether an output format stores only integer coordinates.
[[nodiscard]] bool has_pixel_grid_output(const Options& options);

/// The resolution at which to fit an image. It exceeds `image_size` only for a vector
/// image, a larger output size or a pixel grid. Thin features in `source_alpha` raise it.
[[nodiscard]] Size get_working_size(const Options& options, Size image_size, bool is_vector = false,
                                    const AlphaMask& source_alpha = {});

}  // namespace likeness
