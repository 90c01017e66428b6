// image_file.hpp: decoding of image files as a viewer displays them.
#pragma once
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "app/media/decoding/image_file_type.hpp"
#include "likeness/evolution.hpp"
#include "likeness/focus.hpp"
#include "likeness/image.hpp"

namespace vips {
class VImage;
class VSource;
}  // namespace vips

namespace likeness {

inline constexpr std::int64_t max_image_pixels = 500'000'000;

/// An image whose header has been read, and whose pixels are decoded on demand. Distinct instances
/// may be used concurrently. Every failure is an Error that names the file and the cause.
class ImageFile {
 public:
  /// The format comes from the content. The path "-" is standard input.
  explicit ImageFile(const std::filesystem::path& path);

  /// As displayed: after any EXIF orientation, and with square pixels.
  [[nodiscard]] Size size() const { return size_; }
  /// Whether it is an SVG, which is sharp at any size. `size()` is then only its intrinsic size.
  [[nodiscard]] bool is_vector() const { return type_ == &svg_type; }
  /// sRGB pixels, resampled to `working_size` on load. There is no resampling at `size()`.
  [[nodiscard]] Target load(Size working_size) const;
  /// The alpha channel at `size()`, or no value, without decoding, if the file has none. Above
  /// `max_side` it is reduced to that longer side by a minimum filter, which preserves every 0. An
  /// SVG is rendered with a longer side of at least 2048, within `max_side`.
  [[nodiscard]] std::optional<WeightMap> load_alpha(int max_side) const;
  /// Luma over black, resampled to `working_size`.
  [[nodiscard]] WeightMap load_mask(Size working_size) const;

 private:
  void read_header();
  [[nodiscard]] vips::VSource open_source() const;
  /// The first frame, decoded lazily. JPEG and WebP apply `shrink_factor` on load.
  [[nodiscard]] vips::VImage open_image(int shrink_factor = 1) const;
  /// Translates the current exception from a decoder into an Error that names the file.
  [[noreturn]] void rethrow_with_name() const;

  std::filesystem::path path_;
  std::string name_;
  std::string stream_bytes_;  ///< The whole input, if it is not seekable.
  const ImageFileType* type_ = nullptr;
  ImageTags tags_;
  Size size_;
  Size stored_size_;  ///< After orientation, before aspect correction.
  bool has_alpha_ = true;
};

enum class FileKind : std::uint8_t { raster_image, svg, camera_raw, other };

/// Classifies a directory entry by its header or, so that a corrupt image is reported and not
/// skipped, by its extension. Does not throw.
[[nodiscard]] FileKind classify_file(const std::filesystem::path& path);

/// Writes the map as a binary PGM, like `write_file`.
void write_pgm(const WeightMap& map, const std::filesystem::path& path);

}  // namespace likeness
