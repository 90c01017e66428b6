#include "engine/evolution/make_problem.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "engine/core/color.hpp"
#include "engine/core/transparency.hpp"
#include "likeness/error.hpp"

namespace likeness::engine {
namespace {

/// The relative weight of a fully transparent pixel, which penalizes covering it.
constexpr int spill_weight = 8;

/// The source pixels of one working pixel.
struct MaskSample {
  float clear_fraction = 0;     ///< The fraction of them that are fully transparent.
  std::uint8_t mean_alpha = 0;  ///< Rounded down, so it is 255 only if all are opaque.
};

/// Box-filters the source's alpha to the working size. Empty unless `settings.no_spill` is set and
/// some source pixel is fully transparent.
std::vector<MaskSample> sample_mask(const Target& target, const Settings& settings) {
  const Size size = target.image.size;
  const AlphaMask& mask = target.source_alpha;
  if (!settings.no_spill || !std::ranges::contains(mask.values, 0)) return {};
  // The source pixels from `begin` up to `end` have their centres in working pixel `index`. An
  // enlarged image has none for some indices, and takes the nearest.
  const auto get_source_range = [](std::int64_t index, int working, int source) {
    const auto begin = source < working ? (2 * index + 1) * source / (2 * working)
                                        : (2 * index * source + working) / (2 * working);
    const auto end = (2 * (index + 1) * source + working) / (2 * working);
    return std::pair{begin, source < working ? begin + 1 : end};
  };
  std::vector<MaskSample> samples;
  samples.reserve(size.area());
  for (int y = 0; y < size.height; ++y) {
    const auto [top, bottom] = get_source_range(y, size.height, mask.size.height);
    for (int x = 0; x < size.width; ++x) {
      const auto [left, right] = get_source_range(x, size.width, mask.size.width);
      std::int64_t clear_count = 0;
      std::int64_t alpha_sum = 0;
      for (auto row = top; row < bottom; ++row) {
        const auto first = mask.values.begin() + row * mask.size.width;
        clear_count += std::count(first + left, first + right, 0);
        alpha_sum = std::accumulate(first + left, first + right, alpha_sum);
      }
      const std::int64_t count = (bottom - top) * (right - left);
      samples.push_back({static_cast<float>(clear_count) / static_cast<float>(count),
                         static_cast<std::uint8_t>(alpha_sum / count)});
    }
  }
  return samples;
}

/// Sets the alpha of `image`, which is `factor` times the size of `mask`, to a slope-limited linear
/// reconstruction that keeps each source pixel's mean. The alpha of an anti-aliased edge then lies
/// next to the interior, where shapes can cover it without touching a fully transparent pixel.
void reconstruct_alpha(Image& image, const AlphaMask& mask, int factor) {
  const auto get_alpha = [&](int x, int y) -> float {
    return mask.values[std::clamp(y, 0, mask.size.height - 1) * mask.size.width +
                       std::clamp(x, 0, mask.size.width - 1)];
  };
  const auto get_offset = [&](int index) {
    return (static_cast<float>(index % factor) + 0.5F) / static_cast<float>(factor) - 0.5F;
  };
  for (int y = 0; y < image.size.height; ++y) {
    for (int x = 0; x < image.size.width; ++x) {
      const int u = x / factor;
      const int v = y / factor;
      const float alpha = get_alpha(u, v);
      // Three times the central difference, or 0 in a region of constant alpha.
      const auto get_slope = [&](int du, int dv) {
        const float before = alpha - get_alpha(u - du, v - dv);
        const float after = get_alpha(u + du, v + dv) - alpha;
        return before == 0 || after == 0 ? 0 : 1.5F * (before + after);
      };
      const float slope_x = get_slope(1, 0);
      const float slope_y = get_slope(0, 1);
      const float amplitude = (std::abs(slope_x) + std::abs(slope_y)) / 2;
      const float gain = std::min(1.0F, std::min(alpha, 255 - alpha) / (amplitude + 1e-3F));
      image.at(x, y).a = static_cast<std::uint8_t>(
          std::lround(alpha + gain * (slope_x * get_offset(x) + slope_y * get_offset(y))));
    }
  }
}

}  // namespace

void validate_target(const Target& target) {
  const Size size = target.image.size;
  if (size.width < 1 || size.height < 1 || target.image.pixels.size() != size.area()) {
    throw UsageError(
        fmt::format("target.image.pixels has {} elements; expected {} x {}, both at least 1",
                    target.image.pixels.size(), size.width, size.height));
  }
  if (size.longer_side() > limits::working_size) {
    throw UsageError(fmt::format("the working size is {} pixels; the limit is {}",
                                 size.longer_side(), limits::working_size));
  }
  if (target.picture.width < 1 || target.picture.height < 1) {
    throw UsageError(fmt::format("target.picture is {} x {}; both must be at least 1",
                                 target.picture.width, target.picture.height));
  }
  const WeightMap& focus = target.focus;
  if (!focus.weights.empty() && (focus.size != size || focus.weights.size() != size.area())) {
    throw UsageError(fmt::format("target.focus is {} x {} with {} weights; expected {} x {}",
                                 focus.size.width, focus.size.height, focus.weights.size(),
                                 size.width, size.height));
  }
  const AlphaMask& mask = target.source_alpha;
  if (!mask.values.empty() && (mask.size.width < 1 || mask.values.size() != mask.size.area())) {
    throw UsageError(fmt::format("target.source_alpha.values has {} elements; expected {} x {}",
                                 mask.values.size(), mask.size.width, mask.size.height));
  }
}

Target make_search_target(Target target, const Settings& settings) {
  std::vector<Color>& pixels = target.image.pixels;
  const std::vector<MaskSample> samples = sample_mask(target, settings);
  const Size mask_size = target.source_alpha.size;
  const int factor = samples.empty() ? 0 : target.image.size.width / mask_size.width;
  if (factor > 1 &&
      target.image.size == Size{factor * mask_size.width, factor * mask_size.height}) {
    reconstruct_alpha(target.image, target.source_alpha, factor);
  } else {
    for (std::size_t i = 0; i < samples.size(); ++i) pixels[i].a = samples[i].mean_alpha;
  }
  const bool has_mask =
      !samples.empty() || (settings.no_spill && std::ranges::contains(pixels, 0, &Color::a));
  if (!has_mask && !has_visible_transparency(target)) {
    // Mid grey has the least error against a transparent pixel over black and over white.
    for (Color& pixel : pixels)
      pixel = composite_over(pixel, settings.background.value_or(Color{128, 128, 128}));
  }
  return target;
}

Image composite_over_background(Image image, const Settings& settings) {
  if (settings.background && settings.background->a == 255) {
    for (Color& pixel : image.pixels) pixel = composite_over(pixel, *settings.background);
  }
  return image;
}

Problem make_problem(const Target& target, const Settings& settings) {
  Problem problem{composite_over_background(target.image, settings), {}};
  const bool has_transparency = target.image.has_transparency();
  const bool has_output_alpha =
      settings.background ? settings.background->a < 255 : has_transparency;
  const bool penalizes_spill = has_transparency && (has_output_alpha || settings.no_spill);
  const std::vector<std::uint8_t>& focus = target.focus.weights;
  if (focus.empty() && !has_output_alpha && !penalizes_spill) return problem;

  const int max_weight = focus.empty() ? 1 : std::max<int>(std::ranges::max(focus), 1);
  const int transparent_weight = max_weight * spill_weight;
  const std::vector<MaskSample> samples = sample_mask(target, settings);
  problem.weights.resize(target.image.pixels.size());
  for (std::size_t i = 0; i < problem.weights.size(); ++i) {
    const int weight = focus.empty() ? 1 : std::max<int>(focus[i], 1);
    float clear_fraction = samples.empty() ? 0 : samples[i].clear_fraction;
    if (penalizes_spill && target.image.pixels[i].a == 0) clear_fraction = 1;
    problem.weights[i] = static_cast<std::uint16_t>(
        weight +
        static_cast<int>(clear_fraction * static_cast<float>(transparent_weight - weight)));
  }
  problem.weight_scale = 1 / static_cast<float>(max_weight);
  return problem;
}

}  // namespace likeness::engine
