// backward_pass.hpp: the per-pixel backward pass, for gradients and for loss deltas.
#pragma once
#include "engine/raster/compositing.hpp"

namespace likeness::engine {

/// A shape's gradient sums are colour (3) and alpha, followed by those of its coverage function.
inline constexpr int paint_sum_count = 4;

/// Prevents denormals, which are slow.
inline constexpr float min_transmittance = 1e-12F;

/// The backward pass, front to back. It needs only the dot product of ∂loss/∂pixel with the
/// contribution of the remaining shapes, so no per-shape colour is stored.
template <class T, int Channels>
class PixelBackwardState {
 public:
  PixelBackwardState() = default;
  LIKENESS_PORTABLE PixelBackwardState(const Pixel<T, Channels>& canvas,
                                       const WeightedTargetPixel<T, Channels>& target)
      : transmittance_(1.0F) {
    const Pixel<T, Channels> loss_gradient = (canvas - target.pixel) * (target.weight * 2.0F);
    for (int c = 0; c < 3; ++c) gradient_[c] = loss_gradient.channel[c];
    remainder_ = loss_gradient.dot(canvas);
  }

  /// Adds the paint's gradient to `sums`, and returns ∂loss/∂(alpha × coverage).
  LIKENESS_PORTABLE T backward_step(const Paint<float>& paint, T coverage, T* sums) {
    const T alpha = coverage * paint.alpha;
    const T blend_weight = transmittance_ * alpha;
    const T source = gradient_[0] * paint.color[0] + gradient_[1] * paint.color[1] +
                     gradient_[2] * paint.color[2];
    remainder_ = remainder_ - blend_weight * source;
    const T loss_gradient = transmittance_ * source - remainder_ * inverse(1.0F - alpha);
    transmittance_ = max(transmittance_ - blend_weight, min_transmittance);
    for (int c = 0; c < 3; ++c) sums[c] = sums[c] + blend_weight * gradient_[c];
    sums[3] = sums[3] + loss_gradient * coverage;
    return loss_gradient;
  }

 private:
  T gradient_[3];
  T remainder_;  ///< dot(∂loss/∂pixel, contribution of the remaining shapes)
  T transmittance_;
};

/// The loss deltas of removing a shape, and of swapping it with its partner below.
inline constexpr int loss_delta_sum_count = 2;

/// The backward pass, front to back, for each shape's loss deltas.
template <class T, int Channels>
class PixelLossDeltaState {
 public:
  PixelLossDeltaState() = default;
  LIKENESS_PORTABLE PixelLossDeltaState(const Pixel<T, Channels>& canvas,
                                        const WeightedTargetPixel<T, Channels>& target)
      : residual_(canvas - target.pixel),
        remainder_(canvas),
        weight_(target.weight),
        transmittance_(1.0F) {}

  LIKENESS_PORTABLE void backward_step(const Paint<float>& paint, T coverage,
                                       const Paint<float>& partner, T partner_coverage, T* sums) {
    const T alpha = coverage * paint.alpha;
    const T blend_weight = transmittance_ * alpha;
    const Pixel<T, Channels> source = to_opaque_pixel(paint);
    remainder_ = remainder_ - source * blend_weight;
    sums[0] = sums[0] + compute_loss_delta(remainder_ * (alpha * inverse(1.0F - alpha)) -
                                           source * blend_weight);
    sums[1] = sums[1] + compute_loss_delta((to_opaque_pixel(partner) - source) *
                                           (blend_weight * partner_coverage * partner.alpha));
    transmittance_ = max(transmittance_ - blend_weight, min_transmittance);
  }

 private:
  LIKENESS_PORTABLE static Pixel<T, Channels> to_opaque_pixel(const Paint<float>& paint) {
    Pixel<T, Channels> pixel;
    for (int c = 0; c < Channels; ++c) pixel.channel[c] = T(c < 3 ? paint.color[c] : 0.0F);
    return pixel;
  }

  [[nodiscard]] LIKENESS_PORTABLE T compute_loss_delta(const Pixel<T, Channels>& delta) const {
    return (residual_.dot(delta) * 2.0F + delta.dot(delta)) * weight_;
  }

  Pixel<T, Channels> residual_;
  Pixel<T, Channels> remainder_;
  T weight_;
  T transmittance_;
};

/// Sums over tiles are in fixed point, so that they are independent of the order of addition.
LIKENESS_PORTABLE std::int64_t to_fixed(float value) {
  return static_cast<std::int64_t>(value * 0x1p24F);
}
LIKENESS_PORTABLE float from_fixed(std::int64_t value) {
  return static_cast<float>(value) * 0x1p-24F;
}

}  // namespace likeness::engine
