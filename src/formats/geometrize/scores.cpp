// scores.cpp: the `score` field of each entry.
#include <algorithm>
#include <array>
#include <cmath>

#include "formats/geometrize/geometrize.hpp"
#include "likeness/render.hpp"

namespace likeness {
namespace {

using PremultipliedColor = std::array<float, 4>;

/// Importers skip an entry whose score is 0.
constexpr double min_geometrize_score = 1e-6;
/// Bounds the time and memory of scoring a genome without a target, whatever its canvas.
constexpr int max_reference_side = 256;

PremultipliedColor premultiply(Color color) {
  const float alpha = static_cast<float>(color.a) / 255;
  const auto scale = [&](int channel) { return static_cast<float>(channel) / 255 * alpha; };
  return {scale(color.r), scale(color.g), scale(color.b), alpha};
}

double compute_squared_error(const PremultipliedColor& a, const PremultipliedColor& b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += (a[i] - b[i]) * (a[i] - b[i]);
  return sum;
}

/// The pixels that the shape may cover when `canvas` is scaled to `size`. Never empty.
Rect compute_region(const Shape& shape, Size canvas, Size size) {
  const auto to_pixel = [](float coordinate, int canvas_side, int side, int margin) {
    return static_cast<int>(
        std::clamp(1.0 * coordinate * side / canvas_side + margin, 0.0, side - 1.0));
  };
  const auto [low, high] = compute_bounds(shape);
  const int left = to_pixel(low.x, canvas.width, size.width, -1);
  const int top = to_pixel(low.y, canvas.height, size.height, -1);
  return {left, top, to_pixel(high.x, canvas.width, size.width, 1) + 1 - left,
          to_pixel(high.y, canvas.height, size.height, 1) + 1 - top};
}

/// Each shape updates the error over its own region, so that the time is linear in the count.
std::vector<double> compute_running_scores(const Genome& genome, const Image& target) {
  const Size size = target.size;
  std::vector<PremultipliedColor> pixels(size.area(), premultiply(genome.background));
  double error = 0;
  for (const Color color : target.pixels)
    error += compute_squared_error(pixels[0], premultiply(color));

  const auto get_score = [&] {
    const double mean = std::max(error, 0.0) / (4 * static_cast<double>(size.area()));
    return std::max(std::sqrt(mean), min_geometrize_score);
  };
  std::vector scores{get_score()};
  for (Shape shape : genome.shapes) {
    const PremultipliedColor paint = premultiply(shape.color);
    shape.color = {255, 255, 255, 255};
    const Rect region = compute_region(shape, genome.canvas, size);
    const Image mask =
        render({genome.canvas, genome.picture, {0, 0, 0, 255}, {shape}}, size, region);
    for (int y = 0; y < region.height; ++y) {
      for (int x = 0; x < region.width; ++x) {
        if (mask.at(x, y).r == 0) continue;
        const float coverage = static_cast<float>(mask.at(x, y).r) / 255;
        const std::size_t index = Size{size.width, region.y + y}.area() + region.x + x;
        const PremultipliedColor expected = premultiply(target.pixels[index]);
        PremultipliedColor& pixel = pixels[index];
        error -= compute_squared_error(pixel, expected);
        for (std::size_t i = 0; i < pixel.size(); ++i) {
          pixel[i] += coverage * (paint[i] - paint[3] * pixel[i]);
        }
        error += compute_squared_error(pixel, expected);
      }
    }
    scores.push_back(get_score());
  }
  return scores;
}

}  // namespace

std::vector<double> compute_scores(const Genome& genome, const Image* target) {
  if (target != nullptr) return compute_running_scores(genome, *target);
  const int side = std::min(genome.canvas.longer_side(), max_reference_side);
  return compute_running_scores(genome, render(genome, with_longer_side(genome.canvas, side)));
}

}  // namespace likeness
