#include "support/images.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

#include "likeness/fitness.hpp"

namespace likeness::test {
namespace {

// The standard fixes this engine's output, but not that of its distributions.
using Random = std::mt19937;

Color make_random_color(Random& random) {
  return std::bit_cast<Color>(static_cast<std::uint32_t>(random()));
}

double make_random_fraction(Random& random) { return static_cast<double>(random()) / 0x1p32; }

std::uint8_t to_channel(double value) {
  return static_cast<std::uint8_t>(std::clamp(value, 0., 255.));
}

/// Replaces each pixel by `transform(pixel, u, v)`, where u and v are normalized coordinates.
template <class Transform>
void transform_pixels(Image& image, Transform transform) {
  const auto [width, height] = image.size;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      image.at(x, y) = transform(image.at(x, y), (x + 0.5) / width, (y + 0.5) / height);
    }
  }
}

}  // namespace

Image make_noise_image(Size size, unsigned seed) {
  Random random(seed);
  Image image(size);
  for (Color& pixel : image.pixels) pixel = make_random_color(random);
  return image;
}

Image make_scene_image(Size size, unsigned seed) {
  struct Disc {
    double u, v, radius;
    Color color;
  };
  Random random(seed);
  std::vector<Disc> discs(12);
  for (Disc& disc : discs) {
    disc = {make_random_fraction(random), make_random_fraction(random),
            0.05 + 0.2 * make_random_fraction(random), make_random_color(random)};
  }
  Image image(size);
  transform_pixels(image, [&](Color, double u, double v) {
    Color color{to_channel(40 + 160 * u), to_channel(60 + 120 * v), to_channel(200 - 140 * u * v)};
    for (const Disc& disc : discs) {
      const double du = u - disc.u;
      const double dv = v - disc.v;
      if (du * du + dv * dv < disc.radius * disc.radius) color = disc.color;
    }
    const double noise = 4 * make_random_fraction(random) - 2;
    return Color{to_channel(color.r + noise), to_channel(color.g + noise),
                 to_channel(color.b + noise)};
  });
  return image;
}

Image make_logo_image(Size size, unsigned seed) {
  Random random(seed);
  Image image = make_scene_image(size, seed);
  transform_pixels(image, [&](Color color, double u, double v) {
    const std::uint8_t alpha = to_channel(255 * (0.4 - std::hypot(u - 0.5, v - 0.5)) / 0.02);
    if (alpha == 0) color = make_random_color(random);
    color.a = alpha;
    return color;
  });
  return image;
}

double compute_rmse(const Image& a, const Image& b) { return rmse(composited_error(a, b), a.size); }

double compute_rmse(const Image& a, const Image& b, Rect region) {
  return compute_rmse(Image(a.view().crop(region)), Image(b.view().crop(region)));
}

std::string encode_ppm(const Image& image) {
  std::string bytes = "P6\n" + std::to_string(image.size.width) + " " +
                      std::to_string(image.size.height) + "\n255\n";
  for (const Color pixel : image.pixels) {
    bytes += {static_cast<char>(pixel.r), static_cast<char>(pixel.g), static_cast<char>(pixel.b)};
  }
  return bytes;
}

}  // namespace likeness::test
