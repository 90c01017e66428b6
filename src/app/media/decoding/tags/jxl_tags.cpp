// jxl_tags.cpp: the transfer function and channel types of JPEG XL, read with libjxl.
#include <jxl/decode.h>
#include <jxl/version.h>

#include <cstdint>
#include <memory>

#include "app/media/decoding/tags/image_tags.hpp"
#include "app/media/decoding/vips.hpp"

#define JXL(function) LIKENESS_MODULE_FUNCTION("jxl", function)

namespace likeness {

ImageTags read_jxl_tags(std::string_view file) {
  const std::shared_ptr<JxlDecoder> owner(JXL(JxlDecoderCreate)(nullptr), JXL(JxlDecoderDestroy));
  JxlDecoder* const decoder = owner.get();
  JXL(JxlDecoderSubscribeEvents)(decoder, JXL_DEC_COLOR_ENCODING);
  JXL(JxlDecoderSetInput)(decoder, reinterpret_cast<const std::uint8_t*>(file.data()), file.size());
  ImageTags tags;
  JxlBasicInfo info;
  if (JXL(JxlDecoderProcessInput)(decoder) != JXL_DEC_COLOR_ENCODING ||
      JXL(JxlDecoderGetBasicInfo)(decoder, &info) != JXL_DEC_SUCCESS) {
    return tags;
  }
  for (std::size_t index = 0; index < info.num_extra_channels; ++index) {
    JxlExtraChannelInfo channel{};
    JXL(JxlDecoderGetExtraChannelInfo)(decoder, index, &channel);
    if (channel.type == JXL_CHANNEL_BLACK) throw UnsupportedImage("CMYK JPEG XL is not supported");
  }
  tags.premultiplied_alpha = info.alpha_premultiplied != 0;

  // libvips attaches an ICC profile for the encoding, which is sufficient except for HDR.
  JxlColorEncoding encoding;
  const JxlDecoderStatus status =
      JXL(JxlDecoderGetColorAsEncodedProfile)(decoder,
#if JPEGXL_MAJOR_VERSION == 0 && JPEGXL_MINOR_VERSION < 9
                                              nullptr,
#endif
                                              JXL_COLOR_PROFILE_TARGET_ORIGINAL, &encoding);
  if (status == JXL_DEC_SUCCESS) reject_hdr_transfer("JPEG XL", encoding.transfer_function);
  return tags;
}

}  // namespace likeness
