#include "app/media/decoding/image_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "app/io/input_file.hpp"
#include "app/io/output_file.hpp"
#include "app/media/decoding/color_conversion.hpp"
#include "app/media/decoding/resampling.hpp"
#include "app/media/decoding/svg_input.hpp"
#include "app/media/decoding/vips.hpp"
#include "engine/core/color.hpp"
#include "formats/text.hpp"
#include "likeness/error.hpp"

namespace likeness {
namespace {

using vips::VImage;

constexpr std::size_t max_stream_bytes = 2UZ << 30;
constexpr int min_vector_alpha_side = 2048;

/// `size`, transposed if the EXIF orientation swaps the axes.
Size orient_size(Size size, const VImage& raw_image) {
  const bool is_transposed = vips_image_get_orientation_swap(raw_image.get_image()) != 0;
  return is_transposed ? Size{size.height, size.width} : size;
}

/// Rotation needs random access, which a sequential decoder lacks, so it follows resampling.
VImage apply_orientation(const VImage& image, const VImage& raw_image) {
  const int orientation = vips_image_get_orientation(raw_image.get_image());
  if (orientation == 1) return image;
  VImage buffered = image.copy_memory().copy();
  buffered.set(VIPS_META_ORIENTATION, orientation);
  return buffered.autorot();
}

/// The stored size, with the axis of lower resolution stretched to make the pixels square.
Size get_square_pixel_size(const VImage& raw_image) {
  const double ratio = raw_image.xres() / raw_image.yres();
  const double stretch = std::max(ratio, 1 / ratio);
  // A smaller ratio is unit-conversion rounding, and a larger one is an unset field.
  const bool is_stretched = stretch > 1.01 && stretch <= 8;
  if (!is_stretched) return {raw_image.width(), raw_image.height()};
  const auto stretch_side = [&](int side) { return static_cast<int>(std::lround(side * stretch)); };
  return ratio > 1 ? Size{raw_image.width(), stretch_side(raw_image.height())}
                   : Size{stretch_side(raw_image.width()), raw_image.height()};
}

/// The whole source, memory-mapped for as long as `source` lives.
std::string_view map_source(const vips::VSource& source) {
  std::size_t size = 0;
  const void* const bytes = vips_source_map(source.get_source(), &size);
  if (bytes == nullptr) throw vips::VError();
  return {static_cast<const char*>(bytes), size};
}

/// Shrink-on-load aliases, so the last factor of 2 is left to the resampler.
int get_shrink_factor(Size from, Size to) {
  const int max_factor = std::min(from.width / to.width, from.height / to.height) / 2;
  return static_cast<int>(std::bit_floor(static_cast<unsigned>(std::clamp(max_factor, 1, 8))));
}

}  // namespace

ImageFile::ImageFile(const std::filesystem::path& path) : path_(path), name_(get_input_name(path)) {
  InputFile input(path);
  std::string header = input.read(signature_bytes);
  if (header.empty()) throw Error(name_ + " is empty");
  type_ = find_image_file_type(header, path);
  if (type_ == nullptr) {
    throw Error(
        fmt::format("{} is not an image in a supported format ({})", name_, image_type_names));
  }
  if (input.is_stream()) stream_bytes_ = header + input.read_to_end(max_stream_bytes);

  start_vips();
  if (!type_->module.empty() && !load_vips_module(type_->module, type_->loader)) {
    throw Error(fmt::format("cannot read {}: libvips has no '{}' module, which {} needs", name_,
                            type_->module, type_->name));
  }
  read_header();
}

Target ImageFile::load(Size working_size) const try {
  if (working_size.width <= 0 || working_size.height <= 0) {
    throw UsageError(fmt::format("working_size is {}x{}; both sides must be at least 1",
                                 working_size.width, working_size.height));
  }
  if (is_vector()) return {rasterize_svg(map_source(open_source()), working_size), size_};
  const VImage raw_image = open_image(get_shrink_factor(stored_size_, working_size));
  const VImage image = apply_orientation(
      resample_image(convert_to_srgb(raw_image, tags_), orient_size(working_size, raw_image)),
      raw_image);
  Target target{Image(working_size), size_};
  compute_into(image.has_alpha() ? image : image.bandjoin_const({255}), target.image.pixels.data());
  return target;
} catch (...) {
  rethrow_with_name();
}

std::optional<WeightMap> ImageFile::load_alpha(int max_side) const try {
  if (!has_alpha_) return std::nullopt;
  const int side = std::max(size_.longer_side(), is_vector() ? min_vector_alpha_side : 1);
  WeightMap alpha{with_longer_side(size_, std::min(side, max_side)), {}};
  alpha.weights.resize(alpha.size.area());
  if (is_vector()) {
    std::ranges::transform(load(alpha.size).image.pixels, alpha.weights.begin(), &Color::a);
    return alpha;
  }
  const VImage raw_image = open_image();
  const VImage reduced_alpha =
      resample_by_minimum(convert_to_srgb(raw_image, tags_)[3], orient_size(alpha.size, raw_image));
  compute_into(apply_orientation(reduced_alpha, raw_image), alpha.weights.data());
  return alpha;
} catch (...) {
  rethrow_with_name();
}

void ImageFile::read_header() try {
  if (type_->read_tags != nullptr) tags_ = type_->read_tags(map_source(open_source()));
  if (type_ == &camera_raw_type || tags_.camera_raw) {
    throw UnsupportedImage("camera RAW is not supported; develop it to JPEG, PNG or TIFF");
  }
  if (is_vector()) {
    size_ = measure_svg(map_source(open_source()));
  } else {
    const VImage image = open_image();
    // Browsers ignore a density with no unit, and encoders disagree on the direction of its ratio.
    const bool has_resolution =
        tags_.has_physical_resolution || type_->name == "BMP" ||
        (type_->name == "JPEG" && image.get_typeof(VIPS_META_RESOLUTION_UNIT) != 0);
    stored_size_ = orient_size({image.width(), image.height()}, image);
    size_ = has_resolution ? orient_size(get_square_pixel_size(image), image) : stored_size_;
    has_alpha_ = convert_to_srgb(image, tags_).has_alpha();
  }
  if (std::cmp_greater(size_.area(), max_image_pixels)) {
    throw Error(fmt::format("{} has {}x{} pixels, and the limit is {} megapixels", name_,
                            size_.width, size_.height, max_image_pixels / 1'000'000));
  }
} catch (...) {
  rethrow_with_name();
}

// A source takes its path literally, whereas a loader would parse [options] in it.
vips::VSource ImageFile::open_source() const {
  return stream_bytes_.empty()
             ? vips::VSource::new_from_file(path_.c_str())
             : vips::VSource::new_from_memory(stream_bytes_.data(), stream_bytes_.size());
}

VImage ImageFile::open_image(int shrink_factor) const {
  const vips::VSource source = open_source();
  VImage image;
  vips::VOption* options = VImage::option()
                               ->set("out", &image)
                               ->set("access", VIPS_ACCESS_SEQUENTIAL)
                               ->set("fail_on", VIPS_FAIL_ON_TRUNCATED);
  if (!std::string_view(type_->loader).ends_with("_buffer")) {
    options->set("source", source);
  } else if (VipsBlob* const blob = vips_source_map_blob(source.get_source())) {
    options->set("buffer", blob);
    vips_area_unref(VIPS_AREA(blob));
  }
  if (type_->name == "JPEG") options->set("shrink", shrink_factor);
  if (type_->name == "WebP") options->set("scale", 1.0 / shrink_factor);
  if (tags_.page_index != 0) options->set("page", tags_.page_index);
  VImage::call(type_->loader, options);
  return image;
}

void ImageFile::rethrow_with_name() const try { throw; } catch (const UnsupportedImage& error) {
  throw Error(fmt::format("cannot read {}: {}", name_, error.what()));
} catch (const vips::VError&) {
  const std::string detail = take_vips_message();
  throw Error(fmt::format("{} is a truncated, damaged or unsupported {} file{}", name_, type_->name,
                          detail.empty() ? "" : " (" + detail + ")"));
}

WeightMap ImageFile::load_mask(Size working_size) const {
  WeightMap mask{working_size, {}};
  const Image image = load(working_size).image;
  mask.weights.reserve(image.pixels.size());
  for (const Color pixel : image.pixels) {
    mask.weights.push_back(
        static_cast<std::uint8_t>((compute_luma(composite_over(pixel, black)) + 128) / 256));
  }
  return mask;
}

FileKind classify_file(const std::filesystem::path& path) {
  constexpr std::array<std::string_view, 17> extensions{
      ".png",  ".jpg",  ".jpeg", ".jxl", ".webp", ".gif", ".bmp", ".tif", ".tiff",
      ".avif", ".heic", ".heif", ".pbm", ".pgm",  ".ppm", ".pnm", ".pam"};
  const ImageFileType* type = nullptr;
  try {
    // Opening a named pipe would wait for a writer.
    if (is_regular_file(path))
      type = find_image_file_type(InputFile(path).read(signature_bytes), path);
    if (type != nullptr && type->read_tags == read_tiff_tags) {
      start_vips();
      if (read_tiff_tags(map_source(vips::VSource::new_from_file(path.c_str()))).camera_raw) {
        return FileKind::camera_raw;
      }
    }
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): ImageFile reports the error.
  }
  if (type == &camera_raw_type) return FileKind::camera_raw;
  if (type == &svg_type) return FileKind::svg;
  const bool is_raster =
      type != nullptr ||
      std::ranges::contains(extensions, to_lower_case(path.extension().native()));
  return is_raster ? FileKind::raster_image : FileKind::other;
}

void write_pgm(const WeightMap& map, const std::filesystem::path& path) {
  std::string bytes = fmt::format("P5\n{} {}\n255\n", map.size.width, map.size.height);
  bytes.append(map.weights.begin(), map.weights.end());
  write_file(path, bytes);
}

}  // namespace likeness
