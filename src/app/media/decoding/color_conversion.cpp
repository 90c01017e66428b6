#include "app/media/decoding/color_conversion.hpp"

#include <fmt/core.h>
#include <lcms2.h>

#include <array>
#include <vector>

#include "engine/core/owned.hpp"

namespace likeness {
namespace {

using vips::VImage;
using IccProfile = Owned<void, cmsCloseProfile>;

VImage set_interpretation(const VImage& image, VipsInterpretation interpretation) {
  return image.copy(VImage::option()->set("interpretation", interpretation));
}

/// Null if the image has no valid profile.
IccProfile open_embedded_profile(const VImage& image) {
  if (image.get_typeof(VIPS_META_ICC_NAME) == 0) return nullptr;
  std::size_t size = 0;
  const void* const bytes = image.get_blob(VIPS_META_ICC_NAME, &size);
  return IccProfile(cmsOpenProfileFromMem(bytes, static_cast<cmsUInt32Number>(size)));
}

/// `image` with three colour bands and a matrix profile in place of its own.
VImage attach_rgb_profile(VImage image, const Chromaticities& xy, cmsToneCurve* curve) {
  const cmsCIExyYTRIPLE primaries{{xy[0], xy[1], 1}, {xy[2], xy[3], 1}, {xy[4], xy[5], 1}};
  const cmsCIExyY white{xy[6], xy[7], 1};
  const std::array curves{curve, curve, curve};
  const IccProfile profile(cmsCreateRGBProfile(&white, &primaries, curves.data()));
  cmsUInt32Number size = 0;
  if (!profile || cmsSaveProfileToMem(profile.get(), nullptr, &size) == 0) {
    throw UnsupportedImage("the chromaticities (cHRM) do not define a colour space");
  }
  std::vector<char> bytes(size);
  cmsSaveProfileToMem(profile.get(), bytes.data(), &size);
  const bool is_16_bit = image.format() == VIPS_FORMAT_USHORT;
  image =
      image.colourspace(is_16_bit ? VIPS_INTERPRETATION_RGB16 : VIPS_INTERPRETATION_sRGB).copy();
  vips_image_set_blob_copy(image.get_image(), VIPS_META_ICC_NAME, bytes.data(), size);
  return image;
}

VImage attach_color_space(const VImage& image, const RgbColorSpace& space) {
  constexpr std::array srgb_curve{2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
  const Owned<cmsToneCurve, cmsFreeToneCurve> curve(
      space.gamma ? cmsBuildGamma(nullptr, *space.gamma)
                  : cmsBuildParametricToneCurve(nullptr, 4, srgb_curve.data()));
  return attach_rgb_profile(image, space.chromaticities, curve.get());
}

/// Cameras mark Adobe RGB with this EXIF value and embed no profile.
bool is_exif_adobe_rgb(const VImage& image) {
  constexpr const char* field = "exif-ifd4-InteroperabilityIndex";
  return image.get_typeof(field) != 0 &&
         std::string_view(image.get_string(field)).starts_with("R03");
}

/// 8-bit or 16-bit unsigned samples, which are the formats that `icc_transform` converts correctly.
VImage convert_sample_format(const VImage& image, bool has_icc_profile) {
  if (image.format() == VIPS_FORMAT_UCHAR || image.format() == VIPS_FORMAT_USHORT) return image;
  const bool is_float = vips_band_format_isfloat(image.format()) != 0;
  if (is_float && !has_icc_profile) {
    // Photoshop and libvips write linear light, and ImageMagick writes sRGB-encoded values.
    throw UnsupportedImage(fmt::format(
        "the sample format {}-bit floating-point without an ICC profile is ambiguous (linear or "
        "sRGB); embed a profile, or convert to 8-bit or 16-bit unsigned RGB",
        8 * vips_format_sizeof(image.format())));
  }
  VipsInterpretation interpretation = image.interpretation();
  if (interpretation == VIPS_INTERPRETATION_B_W) {
    interpretation = VIPS_INTERPRETATION_GREY16;
  } else if (interpretation != VIPS_INTERPRETATION_CMYK) {
    interpretation = VIPS_INTERPRETATION_RGB16;
  }
  const VImage scaled = image.linear(is_float ? 65535 : 1.0 / 65537, 0.5);
  return set_interpretation(scaled.cast(VIPS_FORMAT_USHORT), interpretation);
}

VImage convert_lab(const VImage& image, bool white_is_d50) {
  // Packed 8-bit CIELAB has four bands and no alpha.
  const bool is_packed = image.coding() == VIPS_CODING_LABQ;
  VImage color = is_packed ? image : image.extract_band(0, VImage::option()->set("n", 3));
  color = color.colourspace(VIPS_INTERPRETATION_LAB);
  if (white_is_d50) {
    const std::vector<double> d50{VIPS_D50_X0, VIPS_D50_Y0, VIPS_D50_Z0};
    const VImage bradford_d50_to_d65 = VImage::new_matrixv(
        3, 3, .955577, -.023039, .063164, -.02829, 1.009942, .021008, .012298, -.020483, 1.32991);
    color = color.Lab2XYZ(VImage::option()->set("temp", d50)).recomb(bradford_d50_to_d65);
  }
  color = color.colourspace(VIPS_INTERPRETATION_sRGB);
  if (is_packed || image.bands() == 3) return color;
  // The loader stores the unsigned 16-bit alpha in a signed band.
  return color.bandjoin(((image[3] >> 8) & 255).cast(VIPS_FORMAT_UCHAR));
}

VImage apply_icc_profile(const VImage& image) {
  // At a depth of 8, a 16-bit alpha would be lost.
  const int depth = image.format() == VIPS_FORMAT_USHORT ? 16 : 8;
  vips::VOption* const options =
      VImage::option()->set("intent", VIPS_INTENT_PERCEPTUAL)->set("depth", depth);
  if (image.interpretation() == VIPS_INTERPRETATION_CMYK) {
    options->set("embedded", true)->set("input_profile", "cmyk");
  }
  try {
    return image.icc_transform("srgb", options);
  } catch (const vips::VError&) {
    vips_error_clear();  // Viewers ignore a profile that doesn't suit the pixels.
    return image;
  }
}

VImage convert_device_color(VImage image, const ImageTags& tags) {
  const IccProfile profile = tags.ignore_icc_profile ? nullptr : open_embedded_profile(image);
  image = convert_sample_format(image, profile != nullptr);
  if (tags.premultiplied_alpha && image.has_alpha()) {
    image = (image.unpremultiply() + 0.5).cast(image.format());
  }
  if (profile) {
    if (const auto* cicp =
            static_cast<cmsVideoSignalType*>(cmsReadTag(profile.get(), cmsSigcicpTag))) {
      reject_hdr_transfer("ICC profile", cicp->TransferCharacteristics);
    }
    // lcms2 samples a gray transform at 33 points, too few for the shadows of a linear curve.
    auto* const gray = static_cast<cmsToneCurve*>(cmsReadTag(profile.get(), cmsSigGrayTRCTag));
    if (gray != nullptr && image.bands() < 3 && cmsEvalToneCurveFloat(gray, 0.5F) > 0.33F) {
      image = attach_rgb_profile(image, srgb_chromaticities, gray);
    }
    return apply_icc_profile(image);
  }
  if (image.interpretation() == VIPS_INTERPRETATION_CMYK) return apply_icc_profile(image);
  constexpr RgbColorSpace adobe_rgb{{.64, .33, .21, .71, .15, .06, .3127, .329}, 563.0 / 256};
  const RgbColorSpace& space = is_exif_adobe_rgb(image) ? adobe_rgb : tags.color_space;
  return space == RgbColorSpace{} ? image : apply_icc_profile(attach_color_space(image, space));
}

}  // namespace

VImage convert_to_srgb(VImage image, const ImageTags& tags) {
  if (image.coding() == VIPS_CODING_LABQ || image.interpretation() == VIPS_INTERPRETATION_LABS) {
    return convert_lab(image, tags.lab_white_is_d50);
  }
  image = convert_device_color(image, tags).colourspace(VIPS_INTERPRETATION_sRGB);
  image = image.cast(VIPS_FORMAT_UCHAR);
  return image.bands() > 4 ? image.extract_band(0, VImage::option()->set("n", 4)) : image;
}

}  // namespace likeness
