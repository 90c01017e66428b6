// mipmap.hpp: resamples an image at any zoom without aliasing.
#pragma once
#include <vector>

#include "likeness/image.hpp"

namespace likeness::window {

class Mipmap {
 public:
  explicit Mipmap(const Image& image);

  /// `region` of the image scaled to `size`, with straight alpha. Cost is O(`region` area).
  [[nodiscard]] Image resample(Size size, Rect region) const;

 private:
  std::vector<Image> levels_;  // Premultiplied; each is half the size of the one before.
};

}  // namespace likeness::window
