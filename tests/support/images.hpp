// images.hpp: synthetic images, deterministic for each seed.
#pragma once
#include <string>

#include "likeness/image.hpp"

namespace likeness::test {

/// Every byte is random, alpha too.
[[nodiscard]] Image make_noise_image(Size size, unsigned seed = 1);

/// An opaque substitute for a photograph: discs over a gradient, with noise.
[[nodiscard]] Image make_scene_image(Size size, unsigned seed = 1);

/// The scene, masked by an antialiased ellipse. Pixels with alpha 0 have random RGB.
[[nodiscard]] Image make_logo_image(Size size, unsigned seed = 1);

/// Includes the alpha channel.
[[nodiscard]] double compute_rmse(const Image& a, const Image& b);
[[nodiscard]] double compute_rmse(const Image& a, const Image& b, Rect region);

/// The bytes of a binary PPM file, which drops alpha.
[[nodiscard]] std::string encode_ppm(const Image& image);

}  // namespace likeness::test
