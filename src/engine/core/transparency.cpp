#include "engine/core/transparency.hpp"

#include <cstdint>
#include <ranges>
#include <utility>
#include <vector>

namespace likeness {

bool has_visible_transparency(const Target& target) {
  // Over black and over white, an opaque pixel differs from one of alpha a by about (255 - a) / 2.
  const auto exceeds_tolerance = [](const auto& alphas) {
    std::uint64_t sum = 0;
    for (const int alpha : alphas) sum += static_cast<std::uint64_t>((255 - alpha) * (255 - alpha));
    return sum > 4 * std::ranges::size(alphas);
  };
  return target.source_alpha.values.empty()
             ? exceeds_tolerance(std::views::transform(target.image.pixels, &Color::a))
             : exceeds_tolerance(target.source_alpha.values);
}

std::optional<int> estimate_feature_thickness(const AlphaMask& mask) {
  const auto [width, height] = mask.size;
  std::vector<std::size_t> histogram(mask.size.longer_side() + 1);
  std::size_t run_count = 0;
  const auto advance_run = [&](int& length, std::uint8_t alpha) {
    if (alpha >= 128) {
      ++length;
    } else if (length > 0) {
      ++histogram[std::exchange(length, 0)];
      ++run_count;
    }
  };
  std::vector<int> column_runs(width);
  const std::uint8_t* alpha = mask.values.data();
  for (int y = 0; y < height; ++y) {
    for (int x = 0, row_run = 0; x < width; ++x, ++alpha) {
      advance_run(row_run, *alpha);
      advance_run(column_runs[x], *alpha);
    }
  }
  std::size_t cumulative_count = 0;
  for (int length = 1; length < std::ssize(histogram); ++length) {
    cumulative_count += histogram[length];
    if (50 * cumulative_count > run_count) return length;
  }
  return std::nullopt;
}

}  // namespace likeness
