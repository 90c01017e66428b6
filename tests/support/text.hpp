// text.hpp: searching program output.
#pragma once
#include <string_view>

namespace likeness::test {

[[nodiscard]] inline int count_occurrences(std::string_view text, std::string_view pattern) {
  int count = 0;
  for (auto offset = text.find(pattern); offset != text.npos;
       offset = text.find(pattern, offset + 1))
    ++count;
  return count;
}

}  // namespace likeness::test
