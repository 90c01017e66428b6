// text.hpp: tokenizing, name matching and error messages.
#pragma once
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "likeness/error.hpp"

namespace likeness::syntax {

/// The maximum size of a config, palette or kernel file.
inline constexpr std::size_t max_text_bytes = 1UZ << 20;

[[nodiscard]] std::string_view trim(std::string_view text);
/// Trimmed and in lower case, with `-` for `_` and for spaces: the form in which names compare.
[[nodiscard]] std::string normalize_name(std::string_view text);
/// The trimmed tokens between any of `separators`, without the empty ones.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text,
                                                  std::string_view separators);
/// Throws UsageError for a binary or UTF-16 file.
void check_text_encoding(std::string_view bytes);
/// Accepts LF, CR and CRLF, and skips a byte-order mark. Calls `check_text_encoding`.
[[nodiscard]] std::vector<std::string_view> split_lines(std::string_view text);

/// Quotes and truncates input text, and replaces its control characters.
[[nodiscard]] std::string quote_for_message(std::string_view text);

/// Unset unless all of `text` is a decimal number. NaN and infinity count as numbers here.
[[nodiscard]] std::optional<double> parse_number(std::string_view text);

/// The name with the smallest edit distance to `text`. Empty if that exceeds a third of the length.
[[nodiscard]] std::string_view find_nearest_name(std::string_view text,
                                                 std::span<const std::string_view> names);
/// "; did you mean 'NAME'?", or empty if `name` is.
[[nodiscard]] std::string format_suggestion(std::string_view name);
/// The index of `text` in `names`. Throws UsageError, with a suggestion, if it is absent.
[[nodiscard]] std::size_t parse_choice(std::string_view text,
                                       std::span<const std::string_view> names);

/// Calls `function`, and prefixes `location` to the message of any Error that it throws.
template <class Function>
decltype(auto) with_error_location(const std::string& location, Function function) {
  try {
    return function();
  } catch (const UsageError& error) {
    throw UsageError(location + ": " + error.what());
  } catch (const Error& error) {
    throw Error(location + ": " + error.what());
  }
}

}  // namespace likeness::syntax
