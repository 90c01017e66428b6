#include "formats/format.hpp"

#include <fmt/format.h>
#include <fmt/printf.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <ranges>
#include <string>

#include "formats/text.hpp"
#include "likeness/error.hpp"

namespace likeness {
namespace {

struct FormatAlias {
  Format format;
  std::string_view name;
  std::string_view extension;
};

/// A format's first row has its canonical name. An extension precedes any suffix of itself.
constexpr FormatAlias format_aliases[] = {
    {Format::png, "png", ".png"},
    {Format::jpeg, "jpg", ".jpg"},
    {Format::jpeg, "jpeg", ".jpeg"},
    {Format::webp, "webp", ".webp"},
    {Format::svg, "svg", ".svg"},
    {Format::gif, "gif", ".gif"},
    {Format::mp4, "mp4", ".mp4"},
    {Format::webm, "webm", ".webm"},
    {Format::geometrize, "geometrize", ".geometrize.json"},
    {Format::forza, "forza", ".forza.json"},
    {Format::genome, "json", ".json"},
};

std::string join_column(std::string_view FormatAlias::* column) {
  return fmt::format("{}", fmt::join(format_aliases | std::views::transform(column), ", "));
}

constexpr int max_counter_width = 20;  ///< Exclusive.

/// A printf conversion such as `%d`, `%04d` or `%3d` in a file name.
struct FrameCounter {
  std::size_t position;
  std::size_t length;
};

/// The last counter in `name`. Unless it is zero-padded, a following letter makes it part of a
/// word, as in "100%done.png". A width of 20 or more makes it a URL escape, as in "a%20d.png".
std::optional<FrameCounter> find_frame_counter(std::string_view name) {
  std::optional<FrameCounter> last_counter;
  for (std::size_t offset = name.find('%'); offset != std::string_view::npos;
       offset = name.find('%', offset + 1)) {
    std::string_view suffix = name.substr(offset + 1);
    const bool zero_padded = suffix.starts_with('0') || suffix.starts_with('.');
    if (zero_padded || suffix.starts_with('-')) suffix.remove_prefix(1);
    int width = 0;
    while (width < max_counter_width && !suffix.empty() && suffix[0] >= '0' && suffix[0] <= '9') {
      width = 10 * width + suffix[0] - '0';
      suffix.remove_prefix(1);
    }
    if (width >= max_counter_width || !suffix.starts_with('d')) continue;
    suffix.remove_prefix(1);
    if (!zero_padded && !suffix.empty() && std::isalpha(static_cast<unsigned char>(suffix[0])))
      continue;
    last_counter = FrameCounter{offset, name.size() - suffix.size() - offset};
  }
  return last_counter;
}

}  // namespace

std::span<const Format> get_formats() {
  static constexpr std::array formats{
      Format::png, Format::jpeg, Format::webp,   Format::svg,        Format::gif,
      Format::mp4, Format::webm, Format::genome, Format::geometrize, Format::forza};
  return formats;
}

std::string_view name_of(Format format) {
  return std::ranges::find(format_aliases, format, &FormatAlias::format)->name;
}

Output resolve_output(const std::filesystem::path& path, std::optional<Format> fallback) {
  const std::string name = path.filename();
  const std::string lower_name = to_lower_case(name);
  const bool is_frame_sequence = find_frame_counter(name).has_value();
  for (const FormatAlias& alias : format_aliases) {
    if (lower_name.ends_with(alias.extension)) return {path, alias.format, is_frame_sequence};
  }
  if (fallback) return {path, *fallback, is_frame_sequence};
  if (path == "-") {
    throw UsageError("writing to standard output needs --format: " +
                     join_column(&FormatAlias::name));
  }
  throw UsageError(
      fmt::format("unknown format of {}: specify --format, or use one of the extensions {}",
                  path.string(), join_column(&FormatAlias::extension)));
}

Output get_frame_output(const Output& output, int frame) {
  std::string name = output.path.filename();
  if (const auto counter = find_frame_counter(name)) {
    const std::string conversion = name.substr(counter->position, counter->length);
    name.replace(counter->position, counter->length, fmt::sprintf(conversion, frame));
  }
  return {output.path.parent_path() / name, output.format};
}

}  // namespace likeness
