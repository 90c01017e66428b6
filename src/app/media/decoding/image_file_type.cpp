#include "app/media/decoding/image_file_type.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "app/media/decoding/vips.hpp"
#include "formats/text.hpp"

namespace likeness {
namespace {

using namespace std::string_view_literals;

constexpr ImageFileType png_type{"PNG", "pngload_source", {}, read_png_tags};
constexpr ImageFileType jpeg_type{"JPEG", "jpegload_source", {}};
constexpr ImageFileType webp_type{"WebP", "webpload_source", {}};
constexpr ImageFileType gif_type{"GIF", "gifload_source", {}};
constexpr ImageFileType tiff_type{"TIFF", "tiffload_source", {}, read_tiff_tags};
constexpr ImageFileType heif_type{"HEIC or AVIF", "heifload_source", "heif", read_heif_tags};
constexpr ImageFileType jxl_type{"JPEG XL", "jxlload_source", "jxl", read_jxl_tags};
constexpr ImageFileType bmp_type{"BMP", "magickload_buffer", "magick"};
// libvips' own loader silently misreads unusual maxvals, runs of comments and P1.
constexpr ImageFileType netpbm_type{"Netpbm", "magickload_buffer", "magick"};

/// `?` matches any byte.
constexpr std::pair<std::string_view, const ImageFileType*> signatures[] = {
    {"II*\0????CR\2"sv, &camera_raw_type},
    {"????ftypcrx ", &camera_raw_type},
    {"II????HEAPCCDR", &camera_raw_type},
    {"FUJIFILMCCD-RAW", &camera_raw_type},
    {"IIRO", &camera_raw_type},
    {"IIU\0"sv, &camera_raw_type},
    {"\xff\x0a", &jxl_type},
    {"\0\0\0\x0cJXL "sv, &jxl_type},
    {"\x89PNG", &png_type},
    {"\xff\xd8\xff", &jpeg_type},
    {"RIFF????WEBP", &webp_type},
    {"GIF8?a", &gif_type},
    {"II*\0"sv, &tiff_type},
    {"MM\0*"sv, &tiff_type},
    {"II+\0"sv, &tiff_type},
    {"MM\0+"sv, &tiff_type},
    {"????ftypavi", &heif_type},
    {"????ftyphe", &heif_type},
    {"????ftypm?f1", &heif_type},
    {"BM?????????????\0\0\0"sv, &bmp_type},
    {"P1", &netpbm_type},
    {"P2", &netpbm_type},
    {"P3", &netpbm_type},
    {"P4", &netpbm_type},
    {"P5", &netpbm_type},
    {"P6", &netpbm_type},
    {"P7", &netpbm_type},
};

constexpr std::array<std::string_view, 25> camera_raw_extensions{
    ".3fr", ".arw", ".cr2", ".cr3", ".crw", ".dcr", ".dng", ".erf", ".fff",
    ".iiq", ".kdc", ".mef", ".mos", ".mrw", ".nef", ".nrw", ".orf", ".pef",
    ".raf", ".rw2", ".rwl", ".sr2", ".srf", ".srw", ".x3f"};

const ImageFileType* match_signature(std::string_view header) {
  const auto matches_byte = [](char expected, char byte) {
    return expected == '?' || expected == byte;
  };
  for (const auto& [signature, type] : signatures) {
    if (std::ranges::equal(signature, header.substr(0, signature.size()), matches_byte))
      return type;
  }
  return nullptr;
}

}  // namespace

const ImageFileType* find_image_file_type(std::string_view header,
                                          const std::filesystem::path& path) {
  const ImageFileType* const type = match_signature(header);
  if (type != nullptr && type != &tiff_type) return type;
  const std::string extension = to_lower_case(path.extension().native());
  if (std::ranges::contains(camera_raw_extensions, extension)) return &camera_raw_type;
  if (type != nullptr) return type;
  if (extension == ".svg" || extension == ".svgz") return &svg_type;
  start_vips();
  const bool is_svg = vips_foreign_is_a_buffer("svgload_buffer", header.data(), header.size()) != 0;
  return is_svg ? &svg_type : nullptr;
}

}  // namespace likeness
