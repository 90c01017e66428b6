// cpu_error.cpp: the SIMD sum of the error between two images.

#include <array>
#include <cstring>

#include "engine/core/pixel_layout.hpp"
#include "engine/measure/cpu.hpp"
#include "engine/measure/pixel_error.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/measure/cpu_error.cpp"
#include <hwy/foreach_target.h>  // Compiles this file once for each instruction set.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace likeness::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

Color load_color(const std::uint8_t* pixels, const PixelLayout& layout, int x) {
  const std::uint8_t* pixel = pixels + x * layout.bytes;
  return {pixel[layout.r], pixel[layout.g], pixel[layout.b]};
}

#if HWY_TARGET != HWY_SCALAR
constexpr std::size_t max_lane_count = 16;
using Int32Tag = hn::CappedTag<std::int32_t, max_lane_count>;
using Int16Tag = hn::Repartition<std::int16_t, Int32Tag>;
using ByteTag = hn::Repartition<std::uint8_t, Int32Tag>;

/// Two shuffles that turn pixels of any layout into red, green, blue and zero, one pixel per lane.
struct ShuffleTables {
  explicit ShuffleTables(const PixelLayout& layout) {
    for (std::size_t word = 0; word < max_lane_count; ++word) {
      const int block = static_cast<int>(word / 4);
      const int lane = static_cast<int>(word % 4);
      words[word] = block * layout.bytes + lane;
      const int first = lane * layout.bytes;
      constexpr std::int32_t zero_last_byte = INT32_MIN;
      bytes[word] =
          (first + layout.r) | (first + layout.g) << 8 | (first + layout.b) << 16 | zero_last_byte;
    }
  }

  /// Moves four pixels into each 16-byte block, because a byte shuffle cannot cross blocks.
  std::array<std::int32_t, max_lane_count> words{};
  std::array<std::int32_t, max_lane_count> bytes{};
};

HWY_INLINE hn::Vec<ByteTag> load_rgb0(const std::uint8_t* pixels, const ShuffleTables& shuffles) {
  const auto stored = hn::BitCast(Int32Tag(), hn::LoadU(ByteTag(), pixels));
  const auto blocks =
      hn::TableLookupLanes(stored, hn::SetTableIndices(Int32Tag(), shuffles.words.data()));
  return hn::TableLookupBytesOr0(
      hn::BitCast(ByteTag(), blocks),
      hn::BitCast(ByteTag(), hn::LoadU(Int32Tag(), shuffles.bytes.data())));
}

/// Sums whole vectors of the `count` pixels, and moves `x` past them.
std::uint32_t sum_vector_errors(const std::uint8_t* a, const PixelLayout& layout_a,
                                const std::uint8_t* b, const PixelLayout& layout_b, int count,
                                int& x) {
  const ShuffleTables shuffles_a(layout_a);
  const ShuffleTables shuffles_b(layout_b);
  const int step = static_cast<int>(hn::Lanes(Int32Tag()));
  // A load takes four bytes a pixel, even of 3-byte pixels, and must not pass the last one.
  const int last = count - (4 * step - 1) / std::min(layout_a.bytes, layout_b.bytes) - 1;
  auto sums = hn::Zero(Int32Tag());
  auto odd_sums = hn::Zero(Int32Tag());
  for (; x <= last; x += step) {
    const auto p = load_rgb0(a + x * layout_a.bytes, shuffles_a);
    const auto q = load_rgb0(b + x * layout_b.bytes, shuffles_b);
    const auto differences =
        hn::BitCast(Int16Tag(), hn::Or(hn::SaturatedSub(p, q), hn::SaturatedSub(q, p)));
    const auto low_byte = hn::Set(Int16Tag(), 0xFF);
    const auto red_blue = hn::And(differences, low_byte);
    const auto green = hn::And(hn::ShiftRight<8>(differences), low_byte);
    sums = hn::ReorderWidenMulAccumulate(Int32Tag(), red_blue, red_blue, sums, odd_sums);
    sums = hn::ReorderWidenMulAccumulate(Int32Tag(), green, green, sums, odd_sums);
  }
  return static_cast<std::uint32_t>(
      hn::GetLane(hn::SumOfLanes(Int32Tag(), hn::Add(sums, odd_sums))));
}
#endif

std::uint32_t sum_squared_errors(const std::uint8_t* a, const PixelLayout& layout_a,
                                 const std::uint8_t* b, const PixelLayout& layout_b, int count) {
  int x = 0;
  std::uint32_t sum = 0;
#if HWY_TARGET != HWY_SCALAR
  sum = sum_vector_errors(a, layout_a, b, layout_b, count, x);
#endif
  for (; x < count; ++x) {
    sum += likeness::squared_error(load_color(a, layout_a, x), load_color(b, layout_b, x));
  }
  return sum;
}

/// Auto-vectorized, so that the composited error has one implementation.
std::uint32_t sum_composited_errors(const std::uint8_t* a, const PixelLayout& /*rgba*/,
                                    const std::uint8_t* b, const PixelLayout& /*rgba*/, int count) {
  const auto load = [](const std::uint8_t* pixels, int x) {
    std::uint32_t word = 0;
    std::memcpy(&word, pixels + x * sizeof(word), sizeof(word));
    return unpack_color(word);
  };
  std::uint32_t sum = 0;
  for (int x = 0; x < count; ++x) sum += likeness::twice_composited_error(load(a, x), load(b, x));
  return sum;
}

}  // namespace
}  // namespace likeness::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace likeness::cpu {
namespace {

HWY_EXPORT(sum_squared_errors);
HWY_EXPORT(sum_composited_errors);

/// Splits the rows into runs whose error fits 32 bits, and adds `sum_errors` of each.
std::uint64_t sum_runs(const ImageView& a, const ImageView& b, auto sum_errors) {
  const PixelLayout layout_a = get_checked_layout(a);
  const PixelLayout layout_b = get_checked_layout(b);
  const auto add_rows = [&](int top, int bottom) {
    std::uint64_t sum = 0;
    for (int y = top; y < bottom; ++y) {
      for (int x = 0, count = 0; x < a.size.width; x += count) {
        count = std::min(max_pixels_per_sum, a.size.width - x);
        const Rect run{x, y, count, 1};
        sum += sum_errors(static_cast<const std::uint8_t*>(a.crop(run).pixels), layout_a,
                          static_cast<const std::uint8_t*>(b.crop(run).pixels), layout_b, count);
      }
    }
    return sum;
  };
  return parallel_reduce<std::uint64_t>(make_row_range(a.size), add_rows);
}

}  // namespace

std::uint64_t squared_error(const ImageView& a, const ImageView& b) {
  return sum_runs(
      a, b, [](const auto&... run) { return HWY_DYNAMIC_DISPATCH(sum_squared_errors)(run...); });
}

std::uint64_t twice_composited_error(const Image& a, const Image& b) {
  return sum_runs(a.view(), b.view(), [](const auto&... run) {
    return HWY_DYNAMIC_DISPATCH(sum_composited_errors)(run...);
  });
}

}  // namespace likeness::cpu
#endif
