// problem.hpp: the target pixels and weights that define the loss.
#pragma once
#include <cstdint>
#include <vector>

#include "likeness/image.hpp"

namespace likeness::engine {

struct Problem {
  Image target;
  /// One per pixel, never 0. Empty if they are uniform and both target and result are opaque.
  std::vector<std::uint16_t> weights;
  float weight_scale = 1;  ///< Normalizes the weights to about 1.

  [[nodiscard]] bool is_opaque_unweighted() const { return weights.empty(); }

  /// Exclusive row prefix sums of the scaled weights, `pitch` apart. Empty if `weights` is.
  [[nodiscard]] std::vector<float> compute_weight_sums(std::size_t pitch) const {
    const auto width = static_cast<std::size_t>(target.size.width);
    std::vector<float> sums(weights.size() / width * pitch);
    for (std::size_t y = 0; y * width < weights.size(); ++y) {
      std::uint32_t sum = 0;
      for (std::size_t x = 0; x < width; ++x) {
        sum += weights[y * width + x];
        sums[y * pitch + x + 1] = static_cast<float>(sum) * weight_scale;
      }
    }
    return sums;
  }
};

}  // namespace likeness::engine
