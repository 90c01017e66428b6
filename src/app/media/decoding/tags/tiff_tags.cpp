// tiff_tags.cpp: the directory structure and sample format of a TIFF file, read with libtiff.
#include <fmt/core.h>
#include <tiffio.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>

#include "app/media/decoding/tags/image_tags.hpp"
#include "engine/core/owned.hpp"

namespace likeness {
namespace {

struct MemoryStream {
  std::string_view bytes;
  toff_t offset = 0;
};

Owned<TIFF, TIFFClose> open_tiff(MemoryStream& memory) {
  const auto read_bytes = [](thandle_t handle, void* buffer, tmsize_t count) {
    auto& [bytes, offset] = *static_cast<MemoryStream*>(handle);
    const std::size_t copied =
        bytes.copy(static_cast<char*>(buffer), count, std::min<toff_t>(offset, bytes.size()));
    offset += copied;
    return static_cast<tmsize_t>(copied);
  };
  const auto seek_offset = [](thandle_t handle, toff_t distance, int origin) {
    auto& [bytes, offset] = *static_cast<MemoryStream*>(handle);
    if (origin != SEEK_CUR) offset = origin == SEEK_END ? bytes.size() : 0;
    return offset += distance;
  };
  const auto get_size = [](thandle_t handle) -> toff_t {
    return static_cast<MemoryStream*>(handle)->bytes.size();
  };
  const auto ignore_message = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };
  const Owned<TIFFOpenOptions, TIFFOpenOptionsFree> options(TIFFOpenOptionsAlloc());
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), ignore_message, nullptr);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), ignore_message, nullptr);
  // Mode "O" loads strip offsets on demand.
  return Owned<TIFF, TIFFClose>(TIFFClientOpenExt(
      "", "rmO", &memory, read_bytes, read_bytes, seek_offset, [](thandle_t) { return 0; },
      get_size, nullptr, nullptr, options.get()));
}

template <typename Value = std::uint16_t>
Value get_field(TIFF* tiff, std::uint32_t tag) {
  Value value{};
  TIFFGetFieldDefaulted(tiff, tag, &value);
  return value;
}

template <typename Count>
bool has_array(TIFF* tiff, std::uint32_t tag) {
  Count count = 0;
  void* values = nullptr;
  return TIFFGetField(tiff, tag, &count, &values) != 0;
}

bool is_thumbnail(TIFF* tiff) {
  return (get_field<std::uint32_t>(tiff, TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0;
}

/// DNG has a version tag, PEF has sensor data in its first directory, and NEF and ARW have a
/// thumbnail there, with the sensor data in a subdirectory.
bool is_camera_raw(TIFF* tiff) {
  constexpr int linear_raw = 34892;
  const int photometric = get_field(tiff, TIFFTAG_PHOTOMETRIC);
  return get_field<std::uint8_t*>(tiff, TIFFTAG_DNGVERSION) != nullptr ||
         photometric == PHOTOMETRIC_CFA || photometric == linear_raw ||
         (is_thumbnail(tiff) && has_array<std::uint16_t>(tiff, TIFFTAG_SUBIFD));
}

/// libvips returns the samples of any other photometric interpretation unconverted.
bool is_photometric_supported(TIFF* tiff, int photometric) {
  switch (photometric) {
    case PHOTOMETRIC_MINISWHITE:
    case PHOTOMETRIC_MINISBLACK:
    case PHOTOMETRIC_RGB:
    case PHOTOMETRIC_PALETTE:
    case PHOTOMETRIC_CIELAB: return true;
    case PHOTOMETRIC_SEPARATED:
      return get_field(tiff, TIFFTAG_INKSET) == INKSET_CMYK &&
             get_field(tiff, TIFFTAG_SAMPLESPERPIXEL) >= 4;
    case PHOTOMETRIC_YCBCR: return get_field(tiff, TIFFTAG_COMPRESSION) == COMPRESSION_JPEG;
    default: return false;
  }
}

void check_sample_format(TIFF* tiff) {
  const int photometric = get_field(tiff, TIFFTAG_PHOTOMETRIC);
  if (!is_photometric_supported(tiff, photometric)) {
    const bool is_hdr = photometric == PHOTOMETRIC_LOGL || photometric == PHOTOMETRIC_LOGLUV;
    throw UnsupportedImage(fmt::format(
        "TIFF photometric interpretation {}{} is not supported; convert the image to RGB",
        photometric,
        is_hdr                             ? " (LogLuv HDR)"
        : photometric == PHOTOMETRIC_YCBCR ? " (YCbCr without JPEG compression)"
                                           : ""));
  }
  const int bit_depth = get_field(tiff, TIFFTAG_BITSPERSAMPLE);
  const int format = get_field(tiff, TIFFTAG_SAMPLEFORMAT);
  const bool is_unsigned = format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_VOID;
  const bool is_float = format == SAMPLEFORMAT_IEEEFP;
  const bool is_lab = photometric == PHOTOMETRIC_CIELAB;
  const bool is_gray_or_rgb = photometric <= PHOTOMETRIC_RGB;
  const auto reject_format = [&](std::string_view context) {
    constexpr std::array names{"unsigned integer", "signed integer", "floating-point", "untyped"};
    throw UnsupportedImage(fmt::format(
        "the sample format {}-bit {}{} is not supported; convert to 8-bit or 16-bit unsigned RGB",
        bit_depth, format >= 1 && format <= 4 ? names[format - 1] : "complex", context));
  };
  if (is_lab) {
    if (is_float || (bit_depth != 8 && bit_depth != 16)) reject_format(" CIELAB");
  } else if (is_float ? bit_depth != 32 : !is_unsigned || 32 % std::max(bit_depth, 1) != 0) {
    reject_format("");
  }
  std::uint16_t extra_count = 0;
  std::uint16_t* extra_types = nullptr;
  TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &extra_count, &extra_types);
  // libvips unpremultiplies with a maximum alpha of 255, or of 65535 for 16-bit gray and RGB.
  if (extra_count > 0 && extra_types[0] == EXTRASAMPLE_ASSOCALPHA &&
      (is_lab || bit_depth > (is_gray_or_rgb ? 16 : 8))) {
    reject_format(" with premultiplied alpha");
  }
}

}  // namespace

ImageTags read_tiff_tags(std::string_view file) {
  MemoryStream memory{file};
  const auto owner = open_tiff(memory);
  TIFF* const tiff = owner.get();
  ImageTags tags;
  if (tiff == nullptr) return tags;
  tags.camera_raw = is_camera_raw(tiff);
  if (tags.camera_raw) return tags;

  while (is_thumbnail(tiff) && TIFFReadDirectory(tiff) != 0) ++tags.page_index;
  if (is_thumbnail(tiff)) {
    tags.page_index = 0;
    TIFFSetDirectory(tiff, 0);
  }
  check_sample_format(tiff);
  tags.has_physical_resolution = true;
  // Photoshop's CIELAB is relative to D50. That of libvips and ImageMagick is relative to D65.
  float* white_point = nullptr;
  tags.lab_white_is_d50 = TIFFGetField(tiff, TIFFTAG_WHITEPOINT, &white_point) != 0
                              ? white_point[0] > 0.33F
                              : has_array<std::uint32_t>(tiff, TIFFTAG_PHOTOSHOP);
  return tags;
}

}  // namespace likeness
