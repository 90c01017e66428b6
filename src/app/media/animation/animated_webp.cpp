// animated_webp.cpp: lossless animated WebP, through libwebp.
#include <webp/encode.h>
#include <webp/mux.h>

#include <algorithm>
#include <utility>

#include "app/media/animation/frames.hpp"
#include "app/media/encoders.hpp"
#include "engine/core/color.hpp"
#include "engine/core/owned.hpp"

namespace likeness {
namespace {

constexpr int webp_ticks_per_second = 1000;

void check_webp_status(bool succeeded) {
  if (!succeeded) throw Error("cannot encode the WebP: out of memory, or size exceeds 4 GB");
}

/// Never empty. The origin has even coordinates, as WebP requires.
Rect find_changed_region(const Frame& frame) {
  const Size size = frame.image->size;
  int left = size.width;
  int top = size.height;
  int right = 0;
  int bottom = 0;
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      if (!frame.is_changed(x, y)) continue;
      left = std::min(left, x & ~1);
      top = std::min(top, y & ~1);
      right = std::max(right, x + 1);
      bottom = y + 1;
    }
  }
  return right == 0 ? Rect{0, 0, 1, 1} : Rect{left, top, right - left, bottom - top};
}

std::vector<std::uint8_t> compress_image(const Image& patch) {
  WebPConfig config;
  WebPPicture webp_image;
  check_webp_status(WebPConfigInit(&config) != 0 && WebPPictureInit(&webp_image) != 0);
  config.lossless = 1;
  config.method = 1;  // Method 0 is four times as fast, but its files are seven times as large.
  config.quality = 30;
  config.exact = 1;  // Skips the optimization of transparent pixels' RGB.

  WebPMemoryWriter writer;
  WebPMemoryWriterInit(&writer);
  const Owned<WebPMemoryWriter, WebPMemoryWriterClear> writer_guard(&writer);
  const Owned<WebPPicture, WebPPictureFree> image_guard(&webp_image);
  webp_image.use_argb = 1;
  webp_image.width = patch.size.width;
  webp_image.height = patch.size.height;
  webp_image.writer = WebPMemoryWrite;
  webp_image.custom_ptr = &writer;
  const ImageView rgba = patch.view();
  check_webp_status(WebPPictureImportRGBA(&webp_image,
                                          static_cast<const std::uint8_t*>(rgba.pixels),
                                          static_cast<int>(rgba.pitch)) != 0 &&
                    WebPEncode(&config, &webp_image) != 0);
  return {writer.mem, writer.mem + writer.size};
}

/// An opaque patch is alpha-blended, so its unchanged pixels can be transparent.
AppendFrame encode_webp_frame(const Frame& frame, WebPMux& mux) {
  const Rect region = find_changed_region(frame);
  Image patch(frame.image->view().crop(region));
  const bool use_blending = frame.previous_image && !patch.has_transparency();
  for (int y = 0; use_blending && y < region.height; ++y) {
    for (int x = 0; x < region.width; ++x) {
      if (!frame.is_changed(region.x + x, region.y + y)) patch.at(x, y) = clear_color;
    }
  }

  WebPMuxFrameInfo info{};
  info.id = WEBP_CHUNK_ANMF;
  info.x_offset = region.x;
  info.y_offset = region.y;
  info.duration = frame.duration_ticks;
  info.dispose_method = WEBP_MUX_DISPOSE_NONE;
  info.blend_method = use_blending ? WEBP_MUX_BLEND : WEBP_MUX_NO_BLEND;
  return [&mux, info, bytes = compress_image(patch)] mutable {
    info.bitstream = {bytes.data(), bytes.size()};
    check_webp_status(WebPMuxPushFrame(&mux, &info, /*copy_data=*/1) == WEBP_MUX_OK);
  };
}

}  // namespace

// libwebp's own WebPAnimEncoder works on one thread, and compresses each frame several ways.
void write_animated_webp(const Timeline& timeline, const RasterOptions& options, OutputFile& file) {
  const Owned<WebPMux, WebPMuxDelete> mux(WebPMuxNew());
  const WebPMuxAnimParams infinite_loop{.bgcolor = 0, .loop_count = 0};
  check_webp_status(mux && WebPMuxSetAnimationParams(mux.get(), &infinite_loop) == WEBP_MUX_OK);
  encode_frames(timeline, options, webp_ticks_per_second,
                [&](const Frame& frame) { return encode_webp_frame(frame, *mux); });

  WebPData file_data{};
  const Owned<WebPData, WebPDataClear> data_guard(&file_data);
  check_webp_status(WebPMuxAssemble(mux.get(), &file_data) == WEBP_MUX_OK);
  file.write({reinterpret_cast<const char*>(file_data.bytes), file_data.size});
}

}  // namespace likeness
