// lanes-inl.hpp: the SIMD lane type for the geometry code. Included once per instruction set.
#if defined(LIKENESS_CPU_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LIKENESS_CPU_LANES_INL
#undef LIKENESS_CPU_LANES_INL
#else
#define LIKENESS_CPU_LANES_INL
#endif

#include <hwy/highway.h>

#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace likeness::engine::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, 16>;
using IntTag = hn::RebindToSigned<FloatTag>;
inline constexpr int lane_count = static_cast<int>(hn::MaxLanes(FloatTag()));

// These are not always_inline: the geometry code has no target attribute, so they can be inlined
// only after it has been inlined into a HWY_FLATTEN kernel.

struct Lanes {
  hn::Vec<FloatTag> raw;

  Lanes() = default;
  Lanes(float value) : raw(hn::Set(FloatTag(), value)) {}
  Lanes(hn::Vec<FloatTag> vector) : raw(vector) {}

  static Lanes load(const float* source) { return hn::LoadU(FloatTag(), source); }
  void store(float* destination) const { hn::StoreU(raw, FloatTag(), destination); }
  void store_integers(std::int32_t* destination) const {
    hn::StoreU(hn::ConvertTo(IntTag(), raw), IntTag(), destination);
  }
  [[nodiscard]] float sum() const { return hn::GetLane(hn::SumOfLanes(FloatTag(), raw)); }
};

struct LaneMask {
  hn::Mask<FloatTag> raw;

  [[nodiscard]] std::uint64_t to_bits() const {
    std::uint8_t bytes[8] = {};
    hn::StoreMaskBits(FloatTag(), raw, bytes);
    return bytes[0] | (std::uint64_t{bytes[1]} << 8U);
  }
};

inline Lanes operator+(Lanes a, Lanes b) { return hn::Add(a.raw, b.raw); }
inline Lanes operator-(Lanes a, Lanes b) { return hn::Sub(a.raw, b.raw); }
inline Lanes operator*(Lanes a, Lanes b) { return hn::Mul(a.raw, b.raw); }
inline Lanes operator/(Lanes a, Lanes b) { return hn::Div(a.raw, b.raw); }
inline LaneMask operator<(Lanes a, Lanes b) { return {hn::Lt(a.raw, b.raw)}; }
inline LaneMask operator>(Lanes a, Lanes b) { return {hn::Gt(a.raw, b.raw)}; }
inline LaneMask operator<=(Lanes a, Lanes b) { return {hn::Le(a.raw, b.raw)}; }
inline LaneMask operator>=(Lanes a, Lanes b) { return {hn::Ge(a.raw, b.raw)}; }

inline Lanes min(Lanes a, Lanes b) { return hn::Min(a.raw, b.raw); }
inline Lanes max(Lanes a, Lanes b) { return hn::Max(a.raw, b.raw); }
inline Lanes saturate(Lanes x) { return min(max(x, 0.0F), 1.0F); }
inline Lanes abs(Lanes x) { return hn::Abs(x.raw); }
inline Lanes sqrt(Lanes x) { return hn::Sqrt(x.raw); }
inline Lanes floor(Lanes x) { return hn::Floor(x.raw); }
inline Lanes round(Lanes x) { return hn::Round(x.raw); }
/// Accurate to 12 bits.
inline Lanes inverse(Lanes x) { return hn::ApproximateReciprocal(x.raw); }
inline Lanes inverse_sqrt(Lanes x) {
  const Lanes estimate = hn::ApproximateReciprocalSqrt(x.raw);
  return estimate * (1.5F - x * estimate * (estimate * 0.5F));
}

inline Lanes select(LaneMask condition, Lanes if_true, Lanes if_false) {
  return hn::IfThenElse(condition.raw, if_true.raw, if_false.raw);
}
inline bool any(LaneMask condition) { return !hn::AllFalse(FloatTag(), condition.raw); }
inline LaneMask mask_and(LaneMask a, LaneMask b) { return {hn::And(a.raw, b.raw)}; }

}  // namespace likeness::engine::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
