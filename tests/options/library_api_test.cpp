// library_api_test.cpp: the public functions for configs and genomes.
#include <map>

#include "helpers.hpp"
#include "likeness/config.hpp"
#include "likeness/genome_file.hpp"

namespace likeness::test {
namespace {

const Genome circle_genome{
    {8, 8}, {16, 16}, {9, 9, 9}, {{ShapeKind::circle, 0, 0, {1, 2, 3, 128}, {4, 4, 2.5F}}}};

TEST_CASE("parse_config and format_config round-trip without a loader") {
  const Config config = parse_config(
      "size = 64\nmax-bytes = 900\nfocus = ['mask.png', '1,2,3,4']\noutput = 'a.png'\n"
      "[[stage]]\nshapes = 5\n[[stage]]\nshapes = 7\nalpha = [10, 20]");
  CHECK(config.settings.shape_count() == 12);
  CHECK(config.settings.stages.at(1).alpha == AlphaRange{10, 20});
  CHECK(config.focus.regions == std::vector<FocusRegion>{"mask.png", Rect{1, 2, 3, 4}});
  const Config reparsed = parse_config(format_config(config));
  CHECK(reparsed.settings == config.settings);
  CHECK(reparsed.focus == config.focus);
  CHECK(reparsed.size == 64);
  CHECK(reparsed.max_bytes == 900);
}

TEST_CASE("without a loader, parse_config reads no file") {
  const TemporaryDirectory directory;
  const std::string path = directory.write("a.hex", "102030");
  const std::string key = GENERATE("palette", "focus-kernel", "config", "from");
  CHECK_THAT(get_error_message([&] { (void)parse_config(key + " = '" + path + "'"); }),
             ContainsSubstring("FileLoader::read_file is unset"));
}

TEST_CASE("parse_config reads every file through the loader") {
  const std::map<std::string, std::string> files{
      {"named/base.toml", "palette = 'a.hex'\nfocus-kernel = '~/k.csv'"},
      {"named/a.hex", "102030"},
      {"home/k.csv", "1,-1"},
      {"start.json", format_genome(circle_genome, parse_config("shape = 'circle'"))}};
  const FileLoader loader{
      .read_file = [&](const std::filesystem::path& path, std::size_t) { return files.at(path); },
      .find_config = [](const std::string& name) { return "named/" + name + ".toml"; },
      .home_directory = "home"};
  const Config config = parse_config("config = 'base'\nfrom = 'start.json'", loader);
  CHECK(config.settings.palette == std::vector<Color>{{16, 32, 48}});
  CHECK(config.focus.kernel == Kernel{{2, 1}, {1, -1}});
  CHECK(config.settings.stages.at(0).kinds == Kinds{ShapeKind::circle});
  CHECK(config.start == circle_genome);
}

TEST_CASE("a genome stores its config, including a 64-bit seed") {
  const Config config = parse_config("seed = 9007199254740993\ncross-rate = 0.1\nsize = 8");
  CHECK(config.settings.seed == 9'007'199'254'740'993);
  const ParsedGenome file = parse_genome(format_genome(circle_genome, config));
  CHECK(file.genome == circle_genome);
  CHECK(file.config.settings == config.settings);
  CHECK(file.config.size == 8);
}

}  // namespace
}  // namespace likeness::test
