// cicp.cpp: the code points of ITU-T H.273, which HEIF's nclx box and PNG's cICP chunk hold.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "app/media/decoding/tags/image_tags.hpp"

namespace likeness {
namespace {

constexpr Chromaticities bt601_525{.63, .34, .31, .595, .155, .07, .3127, .329};

constexpr std::pair<int, Chromaticities> primaries_table[] = {
    {0, srgb_chromaticities},                               // Reserved, written for "unknown"
    {1, srgb_chromaticities},                               // BT.709
    {2, srgb_chromaticities},                               // Unspecified
    {4, {.67, .33, .21, .71, .14, .08, .31, .316}},         // BT.470 System M
    {5, {.64, .33, .29, .6, .15, .06, .3127, .329}},        // BT.601, 625 lines
    {6, bt601_525},                                         // BT.601, 525 lines
    {7, bt601_525},                                         // SMPTE 240M
    {9, {.708, .292, .17, .797, .131, .046, .3127, .329}},  // BT.2020
    {11, {.68, .32, .265, .69, .15, .06, .314, .351}},      // DCI-P3
    {12, {.68, .32, .265, .69, .15, .06, .3127, .329}},     // Display P3
    {22, {.63, .34, .295, .605, .155, .077, .3127, .329}},  // EBU 3213
};

// The BT.709 family (1, 6, 7, 14, 15) specifies a camera's curve. Players send such values to an
// sRGB display unchanged.
constexpr std::array srgb_transfers{0, 1, 2, 6, 7, 13, 14, 15};
constexpr std::pair<int, double> gamma_table[] = {{4, 2.2}, {5, 2.8}, {8, 1.0}};

}  // namespace

void reject_hdr_transfer(std::string_view tag_name, int transfer) {
  if (transfer != 16 && transfer != 18) return;
  throw UnsupportedImage(
      fmt::format("HDR is not supported ({} transfer function {}); tone-map the image to SDR",
                  tag_name, transfer == 16 ? "PQ" : "HLG"));
}

RgbColorSpace get_cicp_color_space(std::string_view tag_name, int primaries, int transfer) {
  reject_hdr_transfer(tag_name, transfer);
  const auto* const row =
      std::ranges::find(primaries_table, primaries, &std::pair<int, Chromaticities>::first);
  if (row == std::end(primaries_table)) {
    throw UnsupportedImage(
        fmt::format("{} colour primaries {} are not supported", tag_name, primaries));
  }
  if (std::ranges::contains(srgb_transfers, transfer)) return {row->second};
  for (const auto& [code, gamma] : gamma_table) {
    if (code == transfer) return {row->second, gamma};
  }
  throw UnsupportedImage(
      fmt::format("{} transfer characteristics {} are not supported", tag_name, transfer));
}

}  // namespace likeness
