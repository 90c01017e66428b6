// canvas-inl.hpp: rasterizes one tile. Included once per instruction set.
#if defined(LIKENESS_CPU_CANVAS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LIKENESS_CPU_CANVAS_INL
#undef LIKENESS_CPU_CANVAS_INL
#else
#define LIKENESS_CPU_CANVAS_INL
#endif

#include "engine/cpu/blocks.hpp"
#include "engine/cpu/kernels.hpp"
#include "engine/cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace likeness::engine::cpu::HWY_NAMESPACE {

inline constexpr int block_vectors = block_pixels / lane_count;
inline constexpr int tile_vectors = tile_pixels / lane_count;

/// Calls `visit(vector)` with the index of each vector of pixels in the blocks.
inline void for_each_vector(std::uint64_t blocks, const auto& visit) {
  for (; blocks != 0; blocks &= blocks - 1) {
    const int first = std::countr_zero(blocks) * block_vectors;
    for (int vector_index = 0; vector_index < block_vectors; ++vector_index)
      visit(first + vector_index);
  }
}

/// The centres of a tile's pixels.
class PixelCenters {
 public:
  explicit PixelCenters(TileId tile) {
    for (int vector_index = 0; vector_index < block_vectors; ++vector_index) {
      first_block_[vector_index] = {Lanes::load(&block_pixel_centers.x[vector_index * lane_count]) +
                                        static_cast<float>(tile.get_left()),
                                    Lanes::load(&block_pixel_centers.y[vector_index * lane_count]) +
                                        static_cast<float>(tile.get_top())};
    }
  }

  Vec2<Lanes> operator[](unsigned vector) const {
    const unsigned block = vector / block_vectors;
    return first_block_[vector % block_vectors] +
           Vec2<Lanes>{block_origins.x[block], block_origins.y[block]};
  }

 private:
  Vec2<Lanes> first_block_[block_vectors];
};

inline BlockMasks classify_blocks(const auto& coverage_function, const PixelBox& box, TileId tile) {
  constexpr float block_half = (block_side - 1) / 2.0F;
  const std::uint64_t box_mask = get_box_mask(box, tile);
  if (box_mask == ~std::uint64_t{0}) {
    // Most tiles in a large shape's bounding box are far from its edge, so test the whole tile
    // first.
    constexpr float tile_half = (tile_side - 1) / 2.0F;
    const Vec2<float> tile_center{static_cast<float>(tile.get_left()) + tile_half + 0.5F,
                                  static_cast<float>(tile.get_top()) + tile_half + 0.5F};
    const BlockClassification<float> tile_class =
        coverage_function.classify_block(tile_center, Vec2<float>{tile_half, tile_half});
    if (tile_class.outside || tile_class.inside) return {tile_class.inside ? box_mask : 0, 0};
  }
  const Vec2<Lanes> first_center{static_cast<float>(tile.get_left()) + block_half + 0.5F,
                                 static_cast<float>(tile.get_top()) + block_half + 0.5F};
  std::uint64_t outside = 0;
  std::uint64_t inside = 0;
  for (int block = 0; block < tile_blocks; block += lane_count) {
    // With narrow vectors, skipping the blocks outside the box is worth the branch.
    if (lane_count < 16 && ((box_mask >> block) & ((1U << lane_count) - 1)) == 0) continue;
    const Vec2<Lanes> origin{Lanes::load(&block_origins.x[block]),
                             Lanes::load(&block_origins.y[block])};
    const BlockClassification<Lanes> block_class = coverage_function.classify_block(
        first_center + origin, Vec2<float>{block_half, block_half});
    outside |= block_class.outside.to_bits() << block;
    inside |= block_class.inside.to_bits() << block;
  }
  return {box_mask & inside, box_mask & ~(inside | outside)};
}

template <int Channels>
struct Canvas {
  Pixel<Lanes, Channels> pixels[tile_vectors];

  /// Records the coverages for the backward pass in `tape`, unless it is nullptr.
  template <class OptionalTape = std::nullptr_t>
  void rasterize(const TileBins& bins, TileId tile, OptionalTape tape = nullptr) {
    constexpr bool has_tape = !std::is_null_pointer_v<OptionalTape>;
    for (auto& pixel : pixels) pixel = Pixel<Lanes, Channels>::make_transparent();
    const PixelCenters centers(tile);
    bins.for_each_primitive(tile, [&](int index) HWY_ATTR {
      const Paint<float> paint = bins[index].paint;
      bins[index].coverage_function.visit([&](const auto& stored) HWY_ATTR {
        const BlockMasks blocks = classify_blocks(stored, bins[index].box, tile);
        if ((blocks.interior | blocks.edge) == 0) return;
        // A local copy cannot alias the stores, so it stays in registers.
        const auto coverage_function = stored;
        [[maybe_unused]] float* coverages = nullptr;
        if constexpr (has_tape) coverages = tape->record(index, blocks);
        for_each_vector(blocks.edge, [&](int vector) HWY_ATTR {
          const Lanes coverage = coverage_function.compute_coverage(centers[vector]);
          pixels[vector].blend(paint.color, coverage * paint.alpha);
          if constexpr (has_tape) coverage.store(std::exchange(coverages, coverages + lane_count));
        });
        for_each_vector(blocks.interior, [&](int vector) HWY_ATTR {
          pixels[vector].blend(paint.color, Lanes(paint.alpha));
        });
      });
    });
  }
};

/// Red, green, blue and alpha on 0-255.
inline void load_levels(const Color* pixels, Lanes* levels) {
  const auto packed = hn::LoadU(IntTag(), reinterpret_cast<const std::int32_t*>(pixels));
  const auto byte_mask = hn::Set(IntTag(), 255);
  levels[0] = hn::ConvertTo(FloatTag(), hn::And(packed, byte_mask));
  levels[1] = hn::ConvertTo(FloatTag(), hn::And(hn::ShiftRight<8>(packed), byte_mask));
  levels[2] = hn::ConvertTo(FloatTag(), hn::And(hn::ShiftRight<16>(packed), byte_mask));
  levels[3] = hn::ConvertTo(FloatTag(), hn::And(hn::ShiftRight<24>(packed), byte_mask));
}

inline void store_levels(const Lanes* levels, Color* pixels) {
  const Lanes color = levels[0] + levels[1] * 256.0F + levels[2] * 65536.0F;
  const auto alpha = hn::ShiftLeft<24>(hn::ConvertTo(IntTag(), levels[3].raw));
  hn::StoreU(hn::Or(hn::ConvertTo(IntTag(), color.raw), alpha), IntTag(),
             reinterpret_cast<std::int32_t*>(pixels));
}

template <int Channels>
inline WeightedTargetPixel<Lanes, Channels> load_target_pixel(const TargetTile& target,
                                                              int vector) {
  Lanes levels[4];
  load_levels(&target.pixels[vector * lane_count], levels);
  auto target_pixel = WeightedTargetPixel<Lanes, Channels>::from_levels(levels);
  if constexpr (Channels == 4) {
    const auto weights =
        hn::LoadU(hn::Rebind<std::uint16_t, FloatTag>(), &target.weights[vector * lane_count]);
    target_pixel.weight =
        Lanes(hn::ConvertTo(FloatTag(), hn::PromoteTo(IntTag(), weights))) * target.weight_scale;
  }
  return target_pixel;
}

}  // namespace likeness::engine::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
