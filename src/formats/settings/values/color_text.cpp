#include "formats/settings/values/color_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>

#include "formats/settings/values/text.hpp"
#include "formats/settings/values/value.hpp"
#include "likeness/limits.hpp"

namespace likeness::syntax {
namespace {

struct NamedColor {
  std::string_view name;
  std::string_view hex;
};

constexpr std::array<NamedColor, 21> named_colors{{
    {"black", "000"},        {"white", "fff"},     {"gray", "808080"},   {"grey", "808080"},
    {"silver", "c0c0c0"},    {"red", "f00"},       {"maroon", "800000"}, {"orange", "ffa500"},
    {"yellow", "ff0"},       {"olive", "808000"},  {"lime", "0f0"},      {"green", "008000"},
    {"aqua", "0ff"},         {"cyan", "0ff"},      {"teal", "008080"},   {"blue", "00f"},
    {"navy", "000080"},      {"purple", "800080"}, {"fuchsia", "f0f"},   {"magenta", "f0f"},
    {"transparent", "0000"},
}};

std::optional<Color> parse_hex_color(std::string_view hex) {
  if (hex.starts_with('#')) hex.remove_prefix(1);
  if (hex.starts_with("0x")) hex.remove_prefix(2);
  const std::size_t digits_per_channel = hex.size() > 4 ? 2 : 1;
  if (hex.size() != 3 * digits_per_channel && hex.size() != 4 * digits_per_channel)
    return std::nullopt;

  std::array<std::uint8_t, 4> channels{0, 0, 0, 255};
  for (std::size_t i = 0; i * digits_per_channel < hex.size(); ++i) {
    const char* const digits = &hex[i * digits_per_channel];
    if (std::from_chars(digits, digits + digits_per_channel, channels[i], 16).ptr !=
        digits + digits_per_channel) {
      return std::nullopt;
    }
    if (digits_per_channel == 1) channels[i] *= 17;
  }
  return Color{channels[0], channels[1], channels[2], channels[3]};
}

std::optional<std::uint8_t> parse_channel(std::string_view text) {
  const double level = parse_number(text).value_or(-1);
  if (level >= 0 && level <= 255 && level == std::floor(level)) {
    return static_cast<std::uint8_t>(level);
  }
  return std::nullopt;
}

void add_color(std::vector<Color>& palette, Color color) {
  // Pixel editors reserve an entry for transparency, which shapes cannot use.
  if (color.a == 0 || std::ranges::contains(palette, color)) return;
  if (palette.size() == limits::palette) {
    throw UsageError(fmt::format("a palette holds at most {} colours", limits::palette));
  }
  palette.push_back(color);
}

/// Red, green, blue and, if `has_alpha`, alpha; then any name.
Color parse_decimal_color(std::string_view line, bool has_alpha) {
  std::vector<std::string_view> tokens = split(line, " \t");
  tokens.resize(has_alpha ? 4 : 3);
  std::array<std::uint8_t, 4> channels{0, 0, 0, 255};
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const auto channel = parse_channel(tokens[i]);
    if (!channel) {
      throw UsageError(fmt::format("{} does not start with {} integers from 0 to 255",
                                   quote_for_message(line), tokens.size()));
    }
    channels[i] = *channel;
  }
  return {channels[0], channels[1], channels[2], channels[3]};
}

/// Parses a palette file line by line. Its header selects the format.
class PaletteParser {
 public:
  void parse_line(std::string_view line) {
    const std::string normalized = normalize_name(line);
    if (normalized.empty()) return;
    if (format_ == FileFormat::hex && normalized == "gimp-palette") {
      format_ = FileFormat::gimp;
    } else if (format_ == FileFormat::hex && normalized == "jasc-pal") {
      format_ = FileFormat::jasc;
    } else if (format_ == FileFormat::gimp) {
      parse_gimp_line(line, normalized);
    } else if (format_ == FileFormat::jasc) {
      parse_jasc_line(line);
    } else if (normalized.starts_with(';')) {
      if (normalized.contains("paint.net")) format_ = FileFormat::paint_net;
    } else {
      for (const std::string_view token : split(normalized, ",;\t-\"")) parse_hex_token(token);
    }
  }

  std::vector<Color> take_colors() && {
    if (format_ == FileFormat::jasc && jasc_line_count_ - 2 != jasc_color_count_) {
      throw UsageError(fmt::format("the JASC-PAL header declares {} colours, but there are {}",
                                   jasc_color_count_, std::max(jasc_line_count_ - 2, 0)));
    }
    if (colors_.empty()) throw UsageError("the palette has no colours");
    return std::move(colors_);
  }

 private:
  enum class FileFormat : std::uint8_t { hex, paint_net, gimp, jasc };

  void parse_gimp_line(std::string_view line, std::string_view normalized) {
    if (normalized.starts_with("channels:")) {  // Aseprite's extension.
      has_alpha_ = normalized.ends_with("rgba");
    } else if (!normalized.starts_with('#') && !normalized.starts_with("name:") &&
               !normalized.starts_with("columns:")) {
      add_color(colors_, parse_decimal_color(line, has_alpha_));
    }
  }

  /// The version, the colour count, then the colours. Aseprite adds alpha as a fourth number.
  void parse_jasc_line(std::string_view line) {
    if (++jasc_line_count_ == 2) {
      jasc_color_count_ = parse_integer({std::string(line)}, 0, std::numeric_limits<int>::max());
    } else if (jasc_line_count_ > 2) {
      const std::vector<std::string_view> tokens = split(line, " \t");
      add_color(colors_, parse_decimal_color(line, tokens.size() > 3 && parse_number(tokens[3])));
    }
  }

  /// Without `#`, three digits could be decimal. Eight could be RGBA or ARGB, without a header.
  void parse_hex_token(std::string_view token) {
    const bool has_hash = token.starts_with('#');
    const std::size_t digit_count = token.size() - (has_hash ? 1 : token.starts_with("0x") ? 2 : 0);
    const auto color = parse_hex_color(token);
    if (color && digit_count == 8 && format_ == FileFormat::paint_net) {
      add_color(colors_, {color->g, color->b, color->a, color->r});
    } else if (color && (digit_count == 6 || has_hash)) {
      add_color(colors_, *color);
    } else {
      throw UsageError(quote_for_message(token) +
                       " is not rrggbb or #rrggbb, and no 'GIMP Palette' or 'JASC-PAL' header "
                       "precedes it");
    }
  }

  FileFormat format_ = FileFormat::hex;
  bool has_alpha_ = false;
  int jasc_line_count_ = 0;
  int jasc_color_count_ = 0;
  std::vector<Color> colors_;
};

}  // namespace

Color parse_color(std::string_view text) {
  const std::string token = normalize_name(text);
  const auto* const named_color = std::ranges::find(named_colors, token, &NamedColor::name);
  if (const auto color =
          parse_hex_color(named_color == named_colors.end() ? token : named_color->hex))
    return *color;

  std::array<std::string_view, named_colors.size()> names;
  std::ranges::transform(named_colors, names.begin(), &NamedColor::name);
  throw UsageError(fmt::format("{} is not a colour: #rrggbb, #rgb or a basic CSS name{}",
                               quote_for_message(text),
                               format_suggestion(find_nearest_name(text, names))));
}

std::string format_color(Color color) {
  const std::string rgb = fmt::format("#{:02x}{:02x}{:02x}", color.r, color.g, color.b);
  return color.a == 255 ? rgb : fmt::format("{}{:02x}", rgb, color.a);
}

std::vector<Color> parse_color_list(std::string_view text) {
  const std::vector<std::string_view> tokens = split(text, ",; \t\n");
  // 255,128,100 would otherwise parse as three short hex colours.
  if (!tokens.empty() && tokens.size() % 3 == 0 && std::ranges::all_of(tokens, [](auto token) {
        return token.size() <= 3 && parse_channel(token);
      })) {
    throw UsageError(quote_for_message(text) +
                     " could be decimal or hex; write each colour as #rrggbb");
  }
  std::vector<Color> palette;
  for (const std::string_view token : tokens) add_color(palette, parse_color(token));
  if (palette.empty()) throw UsageError("the palette has no colours");
  return palette;
}

std::vector<Color> parse_palette_file(std::string_view text) {
  PaletteParser parser;
  int line_number = 0;
  for (const std::string_view line : split_lines(text)) {
    with_error_location(fmt::format("line {}", ++line_number), [&] { parser.parse_line(line); });
  }
  return std::move(parser).take_colors();
}

}  // namespace likeness::syntax
