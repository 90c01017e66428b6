// raster.cpp: still PNG, JPEG and WebP, through libvips.
#include <fmt/core.h>

#include <cstring>
#include <exception>
#include <mutex>

#include "app/media/decoding/vips.hpp"
#include "app/media/encoders.hpp"

namespace likeness {
namespace {

/// The source and the target of a libvips encoder. Bands are rendered on demand, one at a time.
class RasterPipeline {
 public:
  RasterPipeline(const Genome& genome, const RasterOptions& options, OutputFile& file)
      : renderer_(genome, options), file_(file) {}

  [[nodiscard]] vips::VImage make_source(Size size, int channel_count) {
    constexpr double pixels_per_mm = 96 / 25.4;  // As in SVG.
    vips::VImage source(vips_image_new());
    vips_image_init_fields(source.get_image(), size.width, size.height, channel_count,
                           VIPS_FORMAT_UCHAR, VIPS_CODING_NONE, VIPS_INTERPRETATION_sRGB,
                           pixels_per_mm, pixels_per_mm);
    const auto generate = [](VipsRegion* region, void*, void* state, void*, gboolean*) {
      auto& self = *static_cast<RasterPipeline*>(state);
      return self.try_call([&] { self.fill_region(*region); }) ? 0 : -1;
    };
    if (vips_image_pipelinev(source.get_image(), VIPS_DEMAND_STYLE_THINSTRIP, nullptr) != 0 ||
        vips_image_generate(source.get_image(), nullptr, generate, nullptr, this, nullptr) != 0) {
      throw vips::VError();
    }
    return source;
  }

  [[nodiscard]] vips::VTarget make_target() {
    VipsTargetCustom* const target = vips_target_custom_new();
    g_signal_connect(target, "write", G_CALLBACK(write_bytes), this);
    return vips::VTarget(VIPS_TARGET(target));
  }

  void rethrow_callback_error() {
    const std::scoped_lock lock(exception_mutex_);
    if (!exception_) return;
    vips_error_clear();
    std::rethrow_exception(exception_);
  }

 private:
  /// Stores an exception, which must not unwind through libvips' C frames. Returns true if none.
  bool try_call(auto callback) noexcept try {
    callback();
    return true;
  } catch (...) {
    const std::scoped_lock lock(exception_mutex_);
    exception_ = std::current_exception();
    return false;
  }

  static gint64 write_bytes(VipsTargetCustom*, const char* bytes, gint64 size,
                            RasterPipeline* self) {
    return self->try_call([&] { self->file_.write({bytes, bytes + size}); }) ? size : -1;
  }

  void fill_region(VipsRegion& region) {
    const std::scoped_lock lock(band_mutex_);
    const auto [left, top, width, height] = region.valid;
    const int channel_count = region.im->Bands;
    for (int y = top; y < top + height; ++y) {
      if (y < band_top_ || y >= band_top_ + band_.size.height) {
        band_ = renderer_.render_band(y);
        band_top_ = y;
      }
      const Color* pixel = &band_.at(left, y - band_top_);
      VipsPel* output = VIPS_REGION_ADDR(&region, left, y);
      for (int x = 0; x < width; ++x, ++pixel, output += channel_count) {
        std::memcpy(output, pixel, 3);
        if (channel_count == 4) output[3] = pixel->a;
      }
    }
  }

  BandRenderer renderer_;
  OutputFile& file_;
  std::mutex band_mutex_;
  Image band_;
  int band_top_ = 0;
  std::mutex exception_mutex_;
  std::exception_ptr exception_;
};

void encode_image(const vips::VImage& image, Format format, const vips::VTarget& target) {
  vips::VOption* const options = vips::VImage::option()->set("strip", true);
  if (format == Format::jpeg) return image.jpegsave_target(target, options->set("Q", 95));
  if (format == Format::png) return image.pngsave_target(target, options->set("compression", 1));
  image.webpsave_target(target, options->set("lossless", true)->set("effort", 1)->set("Q", 10));
}

}  // namespace

void write_raster(const Genome& genome, const RasterOptions& options, Format format,
                  OutputFile& file) {
  start_vips();
  RasterPipeline pipeline(genome, options, file);
  const int channel_count = options.over_white || genome.background.a == 255 ? 3 : 4;
  try {
    encode_image(pipeline.make_source(options.size, channel_count), format, pipeline.make_target());
  } catch (const vips::VError&) {
    pipeline.rethrow_callback_error();
    throw Error(fmt::format("cannot encode the {}: {}", name_of(format), take_vips_message()));
  }
  pipeline.rethrow_callback_error();  // Some encoders ignore a failure of their last write.
}

}  // namespace likeness
