// color_text.hpp: colours and palettes as text.
#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "likeness/image.hpp"

// Each parser throws UsageError, naming the cause.

namespace likeness::syntax {

/// 3, 4, 6 or 8 hex digits with or without `#`, or one of the basic CSS names.
[[nodiscard]] Color parse_color(std::string_view text);
/// `#rrggbb`, or `#rrggbbaa` unless it is opaque.
[[nodiscard]] std::string format_color(Color color);

/// Colours separated by commas or spaces. Both palette parsers drop duplicates and fully
/// transparent entries, and reject an empty result.
[[nodiscard]] std::vector<Color> parse_color_list(std::string_view text);
/// The text of a GIMP `.gpl`, JASC `.pal`, Paint.NET `.txt` or `.hex` file.
[[nodiscard]] std::vector<Color> parse_palette_file(std::string_view text);

}  // namespace likeness::syntax
