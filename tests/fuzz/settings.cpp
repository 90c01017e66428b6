#include "formats/settings/sources/sources.hpp"

#include "fuzz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace likeness;
  // Without a loader, every path is rejected.
  const auto parse = [](std::string_view text) {
    const syntax::ConfigLayer layer = syntax::parse_toml(text, "fuzz.toml", {});
    return syntax::apply_layers({}, {&layer, 1});
  };
  return test::fuzz_parser(data, size, parse, [&](const Options& options) {
    const Options reparsed = parse(syntax::format_toml(options, {}));
    return reparsed.settings == options.settings && reparsed.focus == options.focus &&
           reparsed.exports == options.exports;
  });
}
