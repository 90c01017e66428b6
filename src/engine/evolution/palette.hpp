// palette.hpp: colour quantization.
#pragma once
#include <vector>

#include "likeness/image.hpp"

namespace likeness::engine {

/// At most `count` colours, by k-means on the visible pixels. They depend on the image alone, so
/// a resumed run chooses the same.
[[nodiscard]] std::vector<Color> choose_palette(const Image& image, int count);

}  // namespace likeness::engine
