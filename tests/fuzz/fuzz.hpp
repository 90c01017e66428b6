// fuzz.hpp: the driver that all fuzzers share.
#pragma once
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string_view>

#include "likeness/error.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chose the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace likeness::test {

/// `parse` may reject the input with an Error. Its result must satisfy `check_invariant`, which
/// must not throw.
template <class Parser, class Invariant>
int fuzz_parser(const std::uint8_t* data, std::size_t size, Parser parse,
                Invariant check_invariant) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  std::optional<decltype(parse(text))> result;
  try {
    result = parse(text);
  } catch (const Error&) {
    return 0;
  }
  if (!check_invariant(*result)) std::abort();
  return 0;
}

}  // namespace likeness::test
