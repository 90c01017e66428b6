#include "likeness/focus.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "engine/core/color.hpp"
#include "engine/core/pixel_layout.hpp"
#include "engine/measure/convolution.hpp"
#include "likeness/error.hpp"

namespace likeness {
namespace {

constexpr int full_weight = 255;
constexpr int outside_box_weight = 16;
constexpr int flat_weight = 32;

/// The luma of `image` over `background`, in sixteenths of a level.
Plane compute_luma_plane(const Image& image, Color background) {
  Plane plane(image.size);
  std::ranges::transform(image.pixels, plane.samples.begin(), [background](Color pixel) {
    return static_cast<Sample>(compute_luma(composite_over(pixel, background)) / 16);
  });
  return plane;
}

/// An edge that is invisible over black is visible over white.
Plane compute_max_response(const Image& image, const FixedPointKernel& taps, Device device) {
  Plane response = convolve(compute_luma_plane(image, black), taps, device);
  if (image.has_transparency()) {
    const Plane over_white = convolve(compute_luma_plane(image, white), taps, device);
    std::ranges::transform(response.samples, over_white.samples, response.samples.begin(),
                           std::ranges::max);
  }
  return response;
}

/// A binomial blur, which fills the zero crossing of the Laplacian at the centre of an edge.
Kernel make_blur_kernel() {
  constexpr std::array<float, 5> binomial{1, 4, 6, 4, 1};
  Kernel kernel{{5, 5}, {}};
  for (const float row : binomial) {
    for (const float column : binomial) kernel.values.push_back(row * column);
  }
  return kernel;
}

/// The response that gets `full_weight`: the 95th percentile, which ignores outliers. Zeros are
/// excluded, because they are most of a line drawing.
int find_saturation_level(const Plane& response) {
  std::vector<std::size_t> counts(sample_limit);
  for (const Sample sample : response.samples) ++counts[sample];
  counts[0] = 0;
  std::partial_sum(counts.begin(), counts.end(), counts.begin());
  const auto level = std::ranges::lower_bound(counts, counts.back() - counts.back() / 20);
  return std::max(1, static_cast<int>(level - counts.begin()));
}

}  // namespace

WeightMap box_focus(Size size, Rect box) {
  const auto clip = [](std::int64_t position, int length) {
    return static_cast<int>(std::clamp<std::int64_t>(position, 0, std::max(length, 0)));
  };
  const int left = clip(box.x, size.width);
  const int right = clip(std::int64_t{box.x} + box.width, size.width);
  const int top = clip(box.y, size.height);
  const int bottom = clip(std::int64_t{box.y} + box.height, size.height);
  if (left >= right || top >= bottom) {
    throw UsageError(fmt::format("the focus box {},{},{},{} covers no part of the {}x{} image",
                                 box.x, box.y, box.width, box.height, size.width, size.height));
  }
  WeightMap map{size, std::vector<std::uint8_t>(size.area(), outside_box_weight)};
  for (int y = top; y < bottom; ++y) {
    std::fill_n(&map.weights[Size{size.width, y}.area() + left], right - left, full_weight);
  }
  return map;
}

Kernel default_edge_kernel() {
  // A Laplacian of Gaussian: isotropic, and less sensitive to noise than a 3x3 Laplacian.
  return {{5, 5}, {0,  0,  -1, 0,  0,   //
                   0,  -1, -2, -1, 0,   //
                   -1, -2, 16, -2, -1,  //
                   0,  -1, -2, -1, 0,   //
                   0,  0,  -1, 0,  0}};
}

WeightMap edge_focus(const Image& image, const Kernel& kernel, Device device) {
  check_image(image);
  const Plane response = convolve(compute_max_response(image, FixedPointKernel(kernel), device),
                                  FixedPointKernel(make_blur_kernel()), device);
  const int saturation = find_saturation_level(response);
  std::array<std::uint8_t, sample_limit> weight_table{};
  for (int sample = 0; sample < sample_limit; ++sample) {
    weight_table[sample] = static_cast<std::uint8_t>(
        flat_weight + (full_weight - flat_weight) * std::min(sample, saturation) / saturation);
  }
  WeightMap map{image.size, std::vector<std::uint8_t>(image.size.area())};
  std::ranges::transform(response.samples, map.weights.begin(),
                         [&](Sample sample) { return weight_table[sample]; });
  return map;
}

}  // namespace likeness
