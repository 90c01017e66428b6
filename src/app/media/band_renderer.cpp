#include "app/media/band_renderer.hpp"

#include <algorithm>
#include <utility>

#include "app/media/decoding/vips.hpp"
#include "app/media/encoders.hpp"
#include "engine/core/color.hpp"
#include "formats/svg/document.hpp"
#include "likeness/render.hpp"

namespace likeness {
namespace {

using vips::VImage;

constexpr int max_band_pixels = 1 << 22;
constexpr int blur_source_side = 128;

/// `region` of `source`, blurred and enlarged to `size`. As in the SVG filter, the outside is
/// transparent, and an opaque image is normalized to alpha 255.
Image blur_image(const Image& source, bool opaque, Size size, Rect region) {
  start_vips();
  const auto [width, height] = source.size;
  VImage image =
      VImage::new_from_memory(const_cast<Color*>(source.pixels.data()),
                              source.pixels.size() * sizeof(Color), width, height, 4,
                              VIPS_FORMAT_UCHAR)
          .premultiply()
          .embed(1, 1, width + 2, height + 2)
          .gaussblur(
              svg::blur_fraction * blur_source_side,
              VImage::option()->set("min_ampl", 0.005)->set("precision", VIPS_PRECISION_FLOAT))
          .crop(1, 1, width, height);
  image = resize_image((opaque ? image * 255 / image[3] : image).copy_memory(), size);
  Image result({region.width, region.height});
  compute_into(unpremultiply(image.crop(region.x, region.y, region.width, region.height)),
               result.pixels.data());
  return result;
}

}  // namespace

BandRenderer::BandRenderer(Genome genome, const RasterOptions& options)
    : genome_(std::move(genome)), size_(options.size), stop_token_(options.stop_token) {
  if (options.over_white) genome_.background = composite_over(genome_.background, white);
  if (options.blur) blur_source_ = render(genome_, with_longer_side(size_, blur_source_side));
}

Image BandRenderer::render_band(int top) const {
  if (top > 0) throw_if_cancelled(stop_token_);
  const int row_count = std::min(size_.height - top, std::max(1, max_band_pixels / size_.width));
  const Rect region{0, top, size_.width, row_count};
  if (blur_source_.pixels.empty()) return render(genome_, size_, region);
  return blur_image(blur_source_, genome_.background.a == 255, size_, region);
}

Image BandRenderer::render_image() const {
  Image image = render_band(0);
  image.pixels.reserve(size_.area());
  while (image.size.height < size_.height) {
    const Image next_band = render_band(image.size.height);
    image.pixels.append_range(next_band.pixels);
    image.size.height += next_band.size.height;
  }
  return image;
}

}  // namespace likeness
