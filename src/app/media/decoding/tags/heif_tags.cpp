// heif_tags.cpp: the nclx colour description and alpha mode of HEIC and AVIF, read with libheif.
#include <fmt/core.h>
#include <libheif/heif.h>

#include <algorithm>
#include <memory>

#include "app/media/decoding/tags/image_tags.hpp"
#include "app/media/decoding/vips.hpp"

#define HEIF(function) LIKENESS_MODULE_FUNCTION("heif", function)

namespace likeness {
namespace {

using Nclx = std::shared_ptr<heif_color_profile_nclx>;

/// Null if the handle or the decoded image has no nclx description.
template <typename Object>
Nclx read_nclx(heif_error (*getter)(const Object*, heif_color_profile_nclx**),
               const Object* object) {
  heif_color_profile_nclx* nclx = nullptr;
  if (getter(object, &nclx).code != heif_error_Ok) return nullptr;
  return {nclx, HEIF(heif_nclx_color_profile_free)};
}

/// Decodes the image, as libheif exposes the bitstream's parameters in no other way. Returns
/// `nclx`, or the bitstream's description if that is null. libheif 1.15 keeps the latter only for
/// monochrome images.
Nclx inspect_bitstream(const heif_image_handle* handle, Nclx nclx) {
  heif_image* image = nullptr;
  const heif_error error = HEIF(heif_decode_image)(handle, &image, heif_colorspace_undefined,
                                                   heif_chroma_undefined, nullptr);
  if (error.code != heif_error_Ok) return nclx;
  const std::shared_ptr<heif_image> owner(image, HEIF(heif_image_release));
  if (!nclx) nclx = read_nclx(HEIF(heif_image_get_nclx_color_profile), image);
  // libheif expands limited range for YCbCr only.
  if (nclx && nclx->full_range_flag == 0 &&
      HEIF(heif_image_get_chroma_format)(image) == heif_chroma_monochrome) {
    throw UnsupportedImage(
        "nclx limited range (full_range_flag 0) is not supported in a monochrome image");
  }
  return nclx;
}

}  // namespace

ImageTags read_heif_tags(std::string_view file) {
  const std::shared_ptr<heif_context> context(HEIF(heif_context_alloc)(), HEIF(heif_context_free));
  heif_image_handle* handle = nullptr;
  ImageTags tags;
  const heif_error error = HEIF(heif_context_read_from_memory_without_copy)(
      context.get(), file.data(), file.size(), nullptr);
  if (error.code != heif_error_Ok ||
      HEIF(heif_context_get_primary_image_handle)(context.get(), &handle).code != heif_error_Ok) {
    return tags;
  }
  const std::shared_ptr<heif_image_handle> owner(handle, HEIF(heif_image_handle_release));
  tags.premultiplied_alpha = HEIF(heif_image_handle_is_premultiplied_alpha)(handle) != 0;

  const bool has_icc_profile = HEIF(heif_image_handle_get_raw_color_profile_size)(handle) != 0;
  Nclx nclx = read_nclx(HEIF(heif_image_handle_get_nclx_color_profile), handle);
  if (nclx ? nclx->full_range_flag == 0 : !has_icc_profile) nclx = inspect_bitstream(handle, nclx);
  if (!nclx) return tags;

  reject_hdr_transfer("nclx", nclx->transfer_characteristics);
  // libheif would substitute BT.601 for YCgCo, ICtCp and the constant-luminance matrices.
  const int matrix = nclx->matrix_coefficients;
  if (matrix > 7 && matrix != 9 && matrix != 12) {
    throw UnsupportedImage(fmt::format("nclx matrix coefficients {} are not supported", matrix));
  }
  if (!has_icc_profile) {
    tags.color_space =
        get_cicp_color_space("nclx", nclx->color_primaries, nclx->transfer_characteristics);
  }
  return tags;
}

}  // namespace likeness
