// band_renderer.hpp: rendering of a genome for raster export.
#pragma once
#include <stop_token>

#include "likeness/genome.hpp"
#include "likeness/image.hpp"

namespace likeness {

struct RasterOptions {
  Size size;
  bool blur = false;
  bool over_white = false;          ///< For formats without an alpha channel.
  std::stop_token stop_token = {};  ///< Polled before each frame, and each band but the first.
};

/// Renders one image in horizontal bands, to bound memory.
class BandRenderer {
 public:
  BandRenderer(Genome genome, const RasterOptions& options);

  /// The rows from `top` on, up to about 4 megapixels.
  [[nodiscard]] Image render_band(int top) const;
  [[nodiscard]] Image render_image() const;

 private:
  Genome genome_;
  Size size_;
  std::stop_token stop_token_;
  Image blur_source_;  ///< The low-resolution rendering to blur. Empty without `blur`.
};

}  // namespace likeness
