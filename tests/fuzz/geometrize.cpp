#include "formats/geometrize/geometrize.hpp"
#include "likeness/genome_file.hpp"

#include "fuzz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace likeness;
  const auto parse = [](std::string_view text) { return parse_geometrize(text, "").genome; };
  return test::fuzz_parser(data, size, parse, [](const Genome& genome) {
    return parse_genome(format_genome(genome, {})).genome == genome;
  });
}
