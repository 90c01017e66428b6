// image_tags.hpp: header metadata that changes how an image is displayed and that libvips ignores.
#pragma once
#include <array>
#include <optional>
#include <stdexcept>
#include <string_view>

namespace likeness {

/// A valid file whose sample format or colour tag is not converted. The message names it.
class UnsupportedImage : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// CIE x and y of the red, green and blue primaries and of the white point.
using Chromaticities = std::array<double, 8>;

inline constexpr Chromaticities srgb_chromaticities{.64, .33, .3, .6, .15, .06, .3127, .329};

struct RgbColorSpace {
  Chromaticities chromaticities = srgb_chromaticities;
  std::optional<double> gamma = {};  ///< The decoding exponent. No value means the sRGB curve.

  bool operator==(const RgbColorSpace&) const = default;
};

struct ImageTags {
  RgbColorSpace color_space;        ///< Applies if the image has no ICC profile to use.
  bool ignore_icc_profile = false;  ///< A tag of higher precedence is present.
  bool premultiplied_alpha = false;
  bool lab_white_is_d50 = false;
  bool has_physical_resolution = false;  ///< libvips' xres and yres give the pixel aspect ratio.
  bool camera_raw = false;
  int page_index = 0;
};

/// Throws UnsupportedImage if an ITU-T H.273 transfer code is PQ or HLG.
void reject_hdr_transfer(std::string_view tag_name, int transfer);
/// The colour space of H.273 codes. Throws UnsupportedImage, naming `tag_name`, for other codes.
[[nodiscard]] RgbColorSpace get_cicp_color_space(std::string_view tag_name, int primaries,
                                                 int transfer);

// Each takes a whole file and may throw UnsupportedImage. A corrupt header gives the default tags,
// and the decoder reports the error.
[[nodiscard]] ImageTags read_png_tags(std::string_view file);
[[nodiscard]] ImageTags read_tiff_tags(std::string_view file);
[[nodiscard]] ImageTags read_heif_tags(std::string_view file);
[[nodiscard]] ImageTags read_jxl_tags(std::string_view file);

}  // namespace likeness
