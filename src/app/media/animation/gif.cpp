// gif.cpp: animated GIF, through libimagequant and cgif.
#include <cgif.h>
#include <libimagequant.h>

#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <utility>

#include "app/media/animation/frames.hpp"
#include "app/media/encoders.hpp"
#include "engine/core/owned.hpp"

namespace likeness {
namespace {

constexpr int gif_ticks_per_second = 100;
constexpr int max_delay = UINT16_MAX;
constexpr int palette_size = 256;
constexpr std::uint8_t transparent_index = palette_size - 1;

void check_gif_status(bool succeeded) {
  if (!succeeded) throw Error("cannot encode the GIF: out of memory");
}

struct IndexedImage {
  std::array<std::array<std::uint8_t, 3>, palette_size> palette{};
  std::vector<std::uint8_t> indices;
};

/// No dithering, which would flicker on flat shapes between frames.
IndexedImage quantize_colors(std::span<const Color> colors) {
  IndexedImage result{.indices = std::vector<std::uint8_t>(colors.size())};
  if (colors.empty()) return result;
  const Owned<liq_attr, liq_attr_destroy> attributes(liq_attr_create());
  check_gif_status(attributes != nullptr);
  liq_set_max_colors(attributes.get(), transparent_index);
  liq_set_speed(attributes.get(), 10);
  const Owned<liq_image, liq_image_destroy> row(liq_image_create_rgba(
      attributes.get(), colors.data(), static_cast<int>(colors.size()), 1, 0));
  Owned<liq_result, liq_result_destroy> quantization;
  check_gif_status(
      row && liq_image_quantize(row.get(), attributes.get(), std::out_ptr(quantization)) == LIQ_OK);
  liq_set_dithering_level(quantization.get(), 0);
  check_gif_status(liq_write_remapped_image(quantization.get(), row.get(), result.indices.data(),
                                            colors.size()) == LIQ_OK);
  const liq_palette& palette = *liq_get_palette(quantization.get());
  std::ranges::transform(std::span(palette.entries, palette.count), result.palette.begin(),
                         [](liq_color c) { return std::array{c.r, c.g, c.b}; });
  return result;
}

/// Quantizes only the changed pixels, so that they get the whole palette.
IndexedImage quantize_frame(const Frame& frame) {
  const Image& image = *frame.image;
  std::vector<Color> changed_pixels;
  std::vector<std::uint8_t> indices;
  indices.reserve(image.size.area());
  for (int y = 0; y < image.size.height; ++y) {
    for (int x = 0; x < image.size.width; ++x) {
      const bool is_changed = frame.is_changed(x, y);
      if (is_changed) changed_pixels.push_back(image.at(x, y));
      indices.push_back(is_changed ? 0 : transparent_index);
    }
  }
  const IndexedImage packed = quantize_colors(changed_pixels);
  auto next = packed.indices.begin();
  for (std::uint8_t& index : indices) {
    if (index != transparent_index) index = *next++;
  }
  return {packed.palette, std::move(indices)};
}

void add_frame(CGIF& gif, IndexedImage& image, int delay) {
  CGIF_FrameConfig frame{
      .pLocalPalette = image.palette.front().data(),
      .pImageData = image.indices.data(),
      .attrFlags = CGIF_FRAME_ATTR_USE_LOCAL_TABLE | CGIF_FRAME_ATTR_HAS_SET_TRANS,
      .genFlags = CGIF_FRAME_GEN_USE_DIFF_WINDOW,
      .delay = static_cast<std::uint16_t>(delay),
      .numLocalPaletteEntries = palette_size,
      .transIndex = transparent_index};
  check_gif_status(cgif_addframe(&gif, &frame) == CGIF_OK);
}

/// Output is buffered, since an exception from the file must not unwind through cgif's C frames.
int append_to_buffer(void* buffer, const std::uint8_t* bytes, std::size_t count) {
  try {
    static_cast<std::string*>(buffer)->append(bytes, bytes + count);
    return 0;
  } catch (const std::bad_alloc&) {
    return -1;
  }
}

}  // namespace

void write_gif(const Timeline& timeline, const RasterOptions& options, OutputFile& file) {
  std::string buffer;
  CGIF_Config config{};
  config.attrFlags = CGIF_ATTR_IS_ANIMATED | CGIF_ATTR_NO_GLOBAL_TABLE;
  config.width = static_cast<std::uint16_t>(options.size.width);
  config.height = static_cast<std::uint16_t>(options.size.height);
  config.numLoops = CGIF_INFINITE_LOOP;
  config.pWriteFn = append_to_buffer;
  config.pContext = &buffer;
  Owned<CGIF, cgif_close> gif(cgif_newgif(&config));
  check_gif_status(gif != nullptr);

  const auto encode_frame = [&](const Frame& frame) -> AppendFrame {
    return [&, image = quantize_frame(frame), ticks = frame.duration_ticks] mutable {
      for (; ticks > max_delay; ticks -= max_delay) add_frame(*gif, image, max_delay);
      add_frame(*gif, image, ticks);
      file.write(std::exchange(buffer, {}));
    };
  };
  encode_frames(timeline, options, gif_ticks_per_second, encode_frame);
  check_gif_status(cgif_close(gif.release()) == CGIF_OK);
  file.write(buffer);
}

}  // namespace likeness
