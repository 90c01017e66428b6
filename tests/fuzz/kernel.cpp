#include "formats/settings/values/kernel_text.hpp"

#include "fuzz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace likeness;
  const auto check_round_trip = [](const Kernel& kernel) {
    return kernel.values.size() == kernel.size.area() &&
           syntax::parse_kernel({syntax::format_kernel(kernel)}) == kernel;
  };
  const auto parse = [](std::string_view text) {
    return syntax::parse_kernel({std::string(text)});
  };
  test::fuzz_parser(data, size, parse, check_round_trip);
  return test::fuzz_parser(data, size, syntax::parse_kernel_csv, check_round_trip);
}
