#include "likeness/genome_file.hpp"

#include "fuzz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace likeness;
  const auto parse = [](std::string_view text) { return parse_genome(text); };
  return test::fuzz_parser(data, size, parse, [](const ParsedGenome& file) {
    const std::string text = format_genome(file.genome, file.config);
    const ParsedGenome reparsed = parse_genome(text);
    return reparsed.genome == file.genome && reparsed.config.settings == file.config.settings;
  });
}
