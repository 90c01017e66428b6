// compositing.hpp: the pixel format, and source-over compositing.
#pragma once
#include "engine/geometry/gene.hpp"

namespace likeness::engine {

/// `Channels` is 3 for an opaque, unweighted image, and otherwise 4.
///
/// Colours are centred and premultiplied. The fourth channel is the transmittance,
/// times √3/2. The squared distance of two pixels is then the mean of their errors over black
/// and over white, and every shape's own fourth channel is 0.
template <class T, int Channels>
struct Pixel {
  static constexpr float transmittance_scale = 0.8660254F;

  T channel[Channels];

  LIKENESS_PORTABLE static Pixel make_transparent() {
    Pixel pixel;
    for (int c = 0; c < Channels; ++c) pixel.channel[c] = T(c < 3 ? 0.0F : transmittance_scale);
    return pixel;
  }

  /// From straight red, green, blue and alpha on 0-255.
  LIKENESS_PORTABLE static Pixel from_levels(const T* levels) {
    Pixel pixel;
    for (int c = 0; c < 3; ++c) pixel.channel[c] = level_to_channel(levels[c]);
    if constexpr (Channels == 4) {
      const T alpha = levels[3] * (1.0F / 255);
      for (int c = 0; c < 3; ++c) pixel.channel[c] = pixel.channel[c] * alpha;
      pixel.channel[3] = (1.0F - alpha) * transmittance_scale;
    }
    return pixel;
  }

  LIKENESS_PORTABLE void to_levels(T* levels) const {
    T alpha(1.0F);
    if constexpr (Channels == 4) alpha = 1.0F - channel[3] * (1 / transmittance_scale);
    levels[3] = round(saturate(alpha) * 255.0F);
    for (int c = 0; c < 3; ++c) {
      levels[c] = channel_to_level(Channels == 4 ? channel[c] / max(alpha, 1e-6F) : channel[c]);
      if constexpr (Channels == 4) levels[c] = select(levels[3] > 0.0F, levels[c], T(0.0F));
    }
  }

  LIKENESS_PORTABLE void blend(const float* color, T alpha) {
    for (int c = 0; c < 3; ++c) channel[c] = channel[c] + (color[c] - channel[c]) * alpha;
    if constexpr (Channels == 4) channel[3] = channel[3] - channel[3] * alpha;
  }

  LIKENESS_PORTABLE Pixel operator-(const Pixel& other) const {
    Pixel difference;
    for (int c = 0; c < Channels; ++c) difference.channel[c] = channel[c] - other.channel[c];
    return difference;
  }

  LIKENESS_PORTABLE Pixel operator*(T factor) const {
    Pixel product;
    for (int c = 0; c < Channels; ++c) product.channel[c] = channel[c] * factor;
    return product;
  }

  [[nodiscard]] LIKENESS_PORTABLE T dot(const Pixel& other) const {
    T sum = channel[0] * other.channel[0];
    for (int c = 1; c < Channels; ++c) sum = sum + channel[c] * other.channel[c];
    return sum;
  }
};

/// A target pixel and its loss weight, which is 0 outside the canvas.
template <class T, int Channels>
struct WeightedTargetPixel {
  Pixel<T, Channels> pixel;
  T weight;

  /// The weight is 1, or 0 outside the canvas, where the target's alpha is 0.
  LIKENESS_PORTABLE static WeightedTargetPixel from_levels(const T* levels) {
    return {Pixel<T, Channels>::from_levels(levels), min(levels[3], 1.0F)};
  }

  [[nodiscard]] LIKENESS_PORTABLE T compute_loss(const Pixel<T, Channels>& canvas) const {
    const Pixel<T, Channels> difference = canvas - pixel;
    return difference.dot(difference) * weight;
  }
};

}  // namespace likeness::engine
