// Checks the dependencies between source directories.
#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "support/catch.hpp"
#include "support/temporary_directory.hpp"

namespace likeness::test {
namespace {

namespace fs = std::filesystem;

/// A file may include headers from its own layer and from earlier ones.
constexpr auto layers = std::to_array<std::string_view>(
    {"include/likeness", "src/engine/core", "src/engine/measure", "src/engine/geometry",
     "src/engine/raster", "src/engine/optimizer", "src/engine/operators", "src/engine/backend",
     "src/engine/cpu", "cuda", "src/engine/evolution", "src/formats", "src/app"});

/// The index in `layers` for a path relative to the source tree, or `layers.size()` if it has none.
std::size_t find_layer_index(const std::string& path) {
  const auto contains_path = [&](std::string_view layer) {
    return path.starts_with(std::string(layer) + '/');
  };
  return std::ranges::find_if(layers, contains_path) - layers.begin();
}

/// The C++ and CUDA files of the library and the application, relative to the source tree.
std::vector<std::string> list_source_files() {
  const fs::path root = LIKENESS_SOURCE_DIR;
  const std::set<fs::path> extensions{".cpp", ".hpp", ".cu", ".cuh"};
  std::vector<std::string> paths;
  for (const char* directory : {"include", "src", "cuda"}) {
    for (const fs::path& path : fs::recursive_directory_iterator(root / directory)) {
      if (extensions.contains(path.extension())) paths.push_back(path.lexically_relative(root));
    }
  }
  return paths;
}

/// The header names in the #include directives of `path`, without their delimiters.
std::vector<std::string> read_includes(const std::string& path) {
  constexpr std::string_view directive = "#include ";
  constexpr std::size_t name_offset = directive.size() + 1;
  std::vector<std::string> headers;
  std::ifstream stream(fs::path(LIKENESS_SOURCE_DIR) / path);
  for (std::string line; std::getline(stream, line);) {
    if (!line.starts_with(directive)) continue;
    headers.push_back(
        line.substr(name_offset, line.find_first_of("\">", name_offset) - name_offset));
  }
  return headers;
}

}  // namespace

TEST_CASE("every source file is in a layer that the manual lists") {
  for (const std::string& path : list_source_files()) {
    CAPTURE(path);
    CHECK(find_layer_index(path) < layers.size());
  }
  const std::string page = read_contents(LIKENESS_SOURCE_DIR "/docs/how-it-works.md");
  for (const std::string_view layer : layers) {
    CAPTURE(layer);
    CHECK(page.contains('`' + std::string(layer)));
  }
}

TEST_CASE("no file includes a header from a later layer") {
  int include_count = 0;
  for (const std::string& path : list_source_files()) {
    for (const std::string& header : read_includes(path)) {
      const std::size_t header_layer_index = find_layer_index("src/" + header);
      if (header_layer_index == layers.size()) continue;
      CAPTURE(path, header);
      CHECK(header_layer_index <= find_layer_index(path));
      ++include_count;
    }
  }
  CHECK(include_count > 0);
}

TEST_CASE("the library includes oneTBB in one header") {
  std::set<std::string> including_files;
  for (const std::string& path : list_source_files()) {
    if (path.starts_with("src/app/")) continue;
    for (const std::string& header : read_includes(path)) {
      if (header.starts_with("tbb/") || header.starts_with("oneapi/")) including_files.insert(path);
    }
  }
  CHECK(including_files == std::set<std::string>{"src/engine/core/parallel.hpp"});
}

}  // namespace likeness::test
