// score.hpp: a genome's exact errors, over 8-bit pixels.
#pragma once
#include <cstdint>

#include "engine/measure/pixel_error.hpp"

namespace likeness::engine {

/// Integer sums are associative, so selection is independent of thread scheduling.
struct Score {
  std::uint64_t twice_error = 0;  ///< Unweighted; see `twice_composited_error`.
  std::uint64_t objective = 0;    ///< Weighted. Selection minimizes it.
  std::uint64_t spill = 0;        ///< Alpha over the target's fully transparent pixels.

  /// `weight` is 0 outside the canvas.
  LIKENESS_PORTABLE void add(Color canvas, Color target, std::uint32_t weight) {
    const std::uint32_t error = weight == 0 ? 0 : twice_composited_error(canvas, target);
    twice_error += error;
    objective += std::uint64_t{error} * weight;
    spill += weight != 0 && target.a == 0 ? canvas.a : 0;
  }

  /// For opaque, unweighted pixels, whose plain squared errors were summed elsewhere.
  LIKENESS_PORTABLE void add_opaque(std::uint64_t squared_error) {
    twice_error += 2 * squared_error;
    objective += 2 * squared_error;
  }

  LIKENESS_PORTABLE Score operator+(const Score& other) const {
    return {twice_error + other.twice_error, objective + other.objective, spill + other.spill};
  }
};

/// The squared RGB error of 8-bit levels: an integer that a float represents exactly.
template <class T>
LIKENESS_PORTABLE T compute_squared_rgb_error(const T* canvas, const T* target) {
  const T red = canvas[0] - target[0];
  const T green = canvas[1] - target[1];
  const T blue = canvas[2] - target[2];
  return red * red + green * green + blue * blue;
}

}  // namespace likeness::engine
