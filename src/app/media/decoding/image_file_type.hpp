// image_file_type.hpp: the supported input formats and their signatures.
#pragma once
#include <cstddef>
#include <filesystem>
#include <string_view>

#include "app/media/decoding/tags/image_tags.hpp"

namespace likeness {

struct ImageFileType {
  std::string_view name;
  const char* loader = nullptr;  ///< The libvips operation.
  std::string_view module = {};  ///< The libvips module that has it, if it is not built in.
  ImageTags (*read_tags)(std::string_view file) = nullptr;
};

inline constexpr ImageFileType svg_type{"SVG"};
inline constexpr ImageFileType camera_raw_type{"camera RAW"};

inline constexpr std::size_t signature_bytes = 4096;
inline constexpr std::string_view image_type_names =
    "PNG, JPEG, JPEG XL, WebP, GIF, BMP, TIFF, AVIF, HEIC, Netpbm or SVG";

/// The type that matches `header`, or null. libvips' own detection would also accept PostScript and
/// ImageMagick scripts. The extension of `path` is used only for SVG and camera RAW, whose headers
/// can be those of any XML or TIFF file.
[[nodiscard]] const ImageFileType* find_image_file_type(std::string_view header,
                                                        const std::filesystem::path& path);

}  // namespace likeness
