#include "engine/evolution/palette.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "engine/core/random.hpp"
#include "engine/geometry/gene_conversion.hpp"

namespace likeness::engine {
namespace {

using Rgb = std::array<float, 3>;

float compute_squared_distance(const Rgb& a, const Rgb& b) {
  return square(a[0] - b[0]) + square(a[1] - b[1]) + square(a[2] - b[2]);
}

/// Samples pixels in proportion to their alpha, so that transparent ones have no effect.
std::vector<Rgb> sample_visible_pixels(const Image& image, Random& random) {
  constexpr std::size_t sample_count = 8192;
  std::vector<Rgb> samples;
  for (std::size_t attempt = 0; attempt < 64 * sample_count && samples.size() < sample_count;
       ++attempt) {
    const Paint<float> paint =
        to_paint(image.pixels[random.uniform_int(static_cast<int>(image.pixels.size()))]);
    if (random.bernoulli(paint.alpha)) samples.push_back(std::to_array(paint.color));
  }
  return samples;
}

/// Each new centre is drawn in proportion to its squared distance from the others (k-means++).
std::vector<Rgb> initialize_centers(const std::vector<Rgb>& samples, int count, Random& random) {
  std::vector<Rgb> centers{samples.front()};
  std::vector<float> distances(samples.size(), 1e9F);
  std::vector<float> prefix_sums(samples.size());
  while (static_cast<int>(centers.size()) < count) {
    for (std::size_t i = 0; i < samples.size(); ++i) {
      distances[i] = std::min(distances[i], compute_squared_distance(samples[i], centers.back()));
    }
    std::partial_sum(distances.begin(), distances.end(), prefix_sums.begin());
    const auto selected =
        std::ranges::upper_bound(prefix_sums, random.uniform() * prefix_sums.back());
    if (selected == prefix_sums.end()) break;
    centers.push_back(samples[selected - prefix_sums.begin()]);
  }
  return centers;
}

void update_centers(std::vector<Rgb>& centers, const std::vector<Rgb>& samples) {
  std::vector<std::array<double, 4>> sums(centers.size());
  for (const Rgb& sample : samples) {
    const auto nearest = std::ranges::min_element(
        centers, {}, [&](const Rgb& center) { return compute_squared_distance(center, sample); });
    auto& sum = sums[nearest - centers.begin()];
    sum = {sum[0] + sample[0], sum[1] + sample[1], sum[2] + sample[2], sum[3] + 1};
  }
  for (std::size_t i = 0; i < centers.size(); ++i) {
    for (int c = 0; c < 3 && sums[i][3] > 0; ++c) {
      centers[i][c] = static_cast<float>(sums[i][c] / sums[i][3]);
    }
  }
}

}  // namespace

std::vector<Color> choose_palette(const Image& image, int count) {
  Random random(0);
  const std::vector<Rgb> samples = sample_visible_pixels(image, random);
  if (samples.empty()) return {Color{}};
  std::vector<Rgb> centers = initialize_centers(samples, count, random);
  for (int iteration = 0; iteration < 12; ++iteration) update_centers(centers, samples);

  std::vector<Color> palette;
  palette.reserve(centers.size());
  for (const Rgb& center : centers)
    palette.push_back(to_color({{center[0], center[1], center[2]}, 1}));
  return palette;
}

}  // namespace likeness::engine
