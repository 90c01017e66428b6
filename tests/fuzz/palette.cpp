#include "formats/settings/values/color_text.hpp"
#include "likeness/limits.hpp"

#include "fuzz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace likeness;
  const auto check_round_trip = [](const std::vector<Color>& palette) {
    std::string list;
    for (const Color color : palette) list += syntax::format_color(color) + ',';
    return palette.size() <= limits::palette && syntax::parse_color_list(list) == palette;
  };
  test::fuzz_parser(data, size, syntax::parse_color_list, check_round_trip);
  return test::fuzz_parser(data, size, syntax::parse_palette_file, check_round_trip);
}
