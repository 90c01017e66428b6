#include "formats/settings/values/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <numeric>

#include "formats/text.hpp"

namespace likeness::syntax {
namespace {

constexpr std::size_t max_quoted_length = 60;

/// Insertions, deletions, substitutions and transpositions: the optimal string alignment distance.
std::size_t compute_edit_distance(std::string_view a, std::string_view b) {
  std::vector distances(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  std::ranges::iota(distances[0], 0UZ);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    std::vector<std::size_t>& row = distances[i];
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t substitution_cost =
          distances[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      row[j] = std::min({substitution_cost, distances[i - 1][j] + 1, row[j - 1] + 1});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], distances[i - 2][j - 2] + 1);
      }
    }
  }
  return distances.back().back();
}

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view whitespace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(whitespace), text.size()));
  return text.substr(0, text.find_last_not_of(whitespace) + 1);
}

std::string normalize_name(std::string_view text) {
  std::string name = to_lower_case(trim(text));
  std::ranges::replace_if(
      name, [](char character) { return character == '_' || character == ' '; }, '-');
  return name;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> tokens;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
    const std::string_view token = trim(text.substr(start, end - start));
    if (!token.empty()) tokens.push_back(token);
    start = end + 1;
  }
  return tokens;
}

void check_text_encoding(std::string_view bytes) {
  if (bytes.contains('\0')) {
    throw UsageError("the text contains null bytes; if it is UTF-16, convert it to UTF-8");
  }
}

std::vector<std::string_view> split_lines(std::string_view text) {
  check_text_encoding(text);
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());

  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find_first_of("\r\n")));
    text.remove_prefix(lines.back().size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
  }
  return lines;
}

std::string quote_for_message(std::string_view text) {
  std::size_t length = std::min(text.size(), max_quoted_length);
  // Truncate at a UTF-8 character boundary.
  while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) --length;
  std::string excerpt(text.substr(0, length));
  std::ranges::replace_if(excerpt, [](unsigned char c) { return std::iscntrl(c) != 0; }, ' ');
  return fmt::format("'{}{}'", excerpt, length < text.size() ? "..." : "");
}

std::optional<double> parse_number(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::string_view find_nearest_name(std::string_view text, std::span<const std::string_view> names) {
  const std::string query = normalize_name(text.substr(0, max_quoted_length));
  // A prefix or substring, such as "pop" or "kernel", counts as one edit.
  const auto compute_rank = [&](std::string_view name) {
    const bool is_substring =
        name.starts_with(query) || (query.size() >= 3 && name.contains(query));
    const std::size_t edit_count = compute_edit_distance(query, name);
    return std::pair(is_substring ? 1 : edit_count, edit_count);
  };
  const std::string_view best = *std::ranges::min_element(names, {}, compute_rank);
  const bool is_close = 3 * compute_rank(best).first <= std::max(query.size(), best.size());
  return is_close && !query.empty() ? best : std::string_view();
}

std::string format_suggestion(std::string_view name) {
  return name.empty() ? "" : fmt::format("; did you mean '{}'?", name);
}

std::size_t parse_choice(std::string_view text, std::span<const std::string_view> names) {
  const auto match = std::ranges::find(names, normalize_name(text));
  if (match == names.end()) {
    const std::string suggestion = format_suggestion(find_nearest_name(text, names));
    throw UsageError(fmt::format("{} is unknown{} The choices are {}", quote_for_message(text),
                                 suggestion.empty() ? "." : suggestion, fmt::join(names, ", ")));
  }
  return static_cast<std::size_t>(match - names.begin());
}

}  // namespace likeness::syntax
