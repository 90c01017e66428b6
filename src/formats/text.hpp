// text.hpp: case conversion for name comparisons.
#pragma once
#include <string>
#include <string_view>

namespace likeness {

/// ASCII letters only, independent of the locale.
[[nodiscard]] inline std::string to_lower_case(std::string_view text) {
  std::string lower(text);
  for (char& character : lower) {
    if (character >= 'A' && character <= 'Z') character = static_cast<char>(character - 'A' + 'a');
  }
  return lower;
}

}  // namespace likeness
