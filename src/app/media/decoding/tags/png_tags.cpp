// png_tags.cpp: the cICP, sRGB, gAMA, cHRM and pHYs chunks, read with libpng.
#include <png.h>

#include <algorithm>
#include <cmath>
#include <csetjmp>
#include <span>

#include "app/media/decoding/tags/image_tags.hpp"

namespace likeness {
namespace {

class PngHeader {
 public:
  explicit PngHeader(std::string_view file) : remaining_(file) {}
  PngHeader(const PngHeader&) = delete;
  PngHeader& operator=(const PngHeader&) = delete;
  ~PngHeader() { png_destroy_read_struct(&png, &info, nullptr); }

  /// Reads the chunks before the first IDAT. Returns false on error.
  bool read_chunks() {
    if (info == nullptr) return false;
    if (setjmp(png_jmpbuf(png)) != 0) return false;
    png_set_read_fn(png, &remaining_, read_bytes);
    // libpng before 1.6.45 has no cICP accessor. Every version can return the raw chunk.
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS,
                                reinterpret_cast<png_const_bytep>("cICP"), 1);
    png_read_info(png, info);
    return true;
  }

  png_structp png = png_create_read_struct(
      PNG_LIBPNG_VER_STRING, nullptr, [](png_structp self, const char*) { png_longjmp(self, 1); },
      [](png_structp, const char*) {});
  png_infop info = png_create_info_struct(png);

 private:
  static void read_bytes(png_structp reader, png_bytep buffer, std::size_t count) {
    auto& remaining = *static_cast<std::string_view*>(png_get_io_ptr(reader));
    if (remaining.size() < count) png_error(reader, "truncated");
    remaining.remove_prefix(remaining.copy(reinterpret_cast<char*>(buffer), count));
  }

  std::string_view remaining_;
};

RgbColorSpace read_gamma_and_chromaticities(const PngHeader& header) {
  RgbColorSpace space;
  const auto is_close = [](double a, double b) { return std::abs(a - b) < 0.001; };
  Chromaticities xy{};
  if (png_get_cHRM(header.png, header.info, &xy[6], &xy[7], xy.data(), &xy[1], &xy[2], &xy[3],
                   &xy[4], &xy[5]) != 0 &&
      !std::ranges::equal(xy, srgb_chromaticities, is_close)) {
    space.chromaticities = xy;
  }
  double exponent = 0;
  if (png_get_gAMA(header.png, header.info, &exponent) == 0 || exponent <= 0) return space;
  // Encoders label sRGB data with a gamma of 1/2.2.
  if (space != RgbColorSpace{} || std::abs(exponent * 2.2 - 1) > 0.02) space.gamma = 1 / exponent;
  return space;
}

}  // namespace

ImageTags read_png_tags(std::string_view file) {
  PngHeader header(file);
  ImageTags tags;
  if (!header.read_chunks()) return tags;
  tags.has_physical_resolution = png_get_x_pixels_per_meter(header.png, header.info) != 0;

  // The order of precedence is cICP, iCCP, sRGB, then gAMA and cHRM.
  png_unknown_chunkp chunks = nullptr;
  if (png_get_unknown_chunks(header.png, header.info, &chunks) > 0 && chunks->size == 4) {
    const std::span codes(chunks->data, 4);
    tags.color_space = get_cicp_color_space("cICP", codes[0], codes[1]);
    tags.ignore_icc_profile = true;
    if (codes[2] != 0) throw UnsupportedImage("cICP matrix coefficients must be 0 (RGB)");
    if (codes[3] == 0) throw UnsupportedImage("cICP limited range is not supported");
  } else if (png_get_valid(header.png, header.info, PNG_INFO_sRGB) == 0) {
    tags.color_space = read_gamma_and_chromaticities(header);
  }
  return tags;
}

}  // namespace likeness
