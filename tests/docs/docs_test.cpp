// Runs the commands that the manual shows in ```sh blocks, and follows its links.
#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "support/catch.hpp"
#include "support/external_tools.hpp"
#include "support/images.hpp"
#include "support/process.hpp"

namespace likeness::test {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> list_pages() {
  std::vector<fs::path> pages{LIKENESS_SOURCE_DIR "/README.md"};
  for (const fs::path& file : fs::directory_iterator(LIKENESS_SOURCE_DIR "/docs")) {
    if (file.extension() == ".md") pages.push_back(file);
  }
  std::ranges::sort(pages);
  return pages;
}

/// Omits the scripts that have no stub, because one of them runs this test.
std::vector<std::string> extract_shell_blocks(const std::string& markdown) {
  std::vector<std::string> blocks;
  std::istringstream lines(markdown);
  bool is_in_block = false;
  for (std::string line; std::getline(lines, line);) {
    line.erase(0, line.find_first_not_of(' '));
    if (line.starts_with("```")) {
      is_in_block = line == "```sh";
      if (is_in_block) blocks.emplace_back();
    } else if (is_in_block && (!line.starts_with("scripts/") || line.starts_with("scripts/run"))) {
      blocks.back() += line + '\n';
    }
  }
  return blocks;
}

bool is_in_code_block(const std::string& markdown, std::size_t offset) {
  bool is_in_block = false;
  for (auto position = markdown.find("\n```"); position < offset;
       position = markdown.find("\n```", position + 1)) {
    is_in_block = !is_in_block;
  }
  return is_in_block;
}

/// The files that the page's links and images point to.
std::vector<std::string> extract_link_targets(const std::string& markdown) {
  std::vector<std::string> files;
  for (auto position = markdown.find("]("); position != std::string::npos;
       position = markdown.find("](", position)) {
    position += 2;
    if (is_in_code_block(markdown, position)) continue;
    const std::string target =
        markdown.substr(position, markdown.find_first_of("#) ", position) - position);
    if (!target.empty() && !target.starts_with("http")) files.push_back(target);
  }
  return files;
}

/// Writes the input files of the manual's commands.
void create_fixture_files(const TemporaryDirectory& directory) {
  write_with_external_tool(make_scene_image({256, 256}), {directory / "photo.jpg"});
  write_with_external_tool(make_scene_image({256, 256}), {directory / "photo.png"});
  write_with_external_tool(make_logo_image({96, 96}), {directory / "logo.png"});
  write_with_external_tool(make_scene_image({32, 32}, 2), {directory / "mask.png"});
  fs::create_directories(directory / "photos/holiday");
  write_with_external_tool(make_scene_image({48, 32}, 3), {directory / "photos/garden.jpg"});
  write_with_external_tool(make_scene_image({32, 48}, 4), {directory / "photos/holiday/beach.jpg"});
  for (const char* sample : {"astronaut.png", "chelsea.png", "coffee.png", "horse.png"}) {
    fs::copy(directory / "photo.png", directory / sample);
  }
  fs::copy(LIKENESS_SOURCE_DIR "/configs", directory / "configs", fs::copy_options::recursive);
  for (const char* program : {"scripts/run", "build/likeness"}) {
    fs::create_directories((directory / program).parent_path());
    fs::create_symlink(LIKENESS_SOURCE_DIR "/tests/docs/bin/likeness", directory / program);
  }
}

}  // namespace

TEST_CASE("only sh blocks are extracted as commands") {
  const std::string page = "```text\na\n```\n```sh\nscripts/test\nb \\\n  c\n```\nd\n```sh\ne\n```";
  CHECK(extract_shell_blocks(page) == std::vector<std::string>{"b \\\nc\n", "e\n"});
}

TEST_CASE("every command that the manual shows succeeds") {
  const std::string path =
      LIKENESS_SOURCE_DIR "/tests/docs/bin:" + std::string(std::getenv("PATH"));
  int block_count = 0;
  for (const fs::path& page : list_pages()) {
    const TemporaryDirectory directory;
    create_fixture_files(directory);
    const ProcessOptions options{
        .directory = directory.path(),
        .environment = {{"PATH", path},
                        {"REAL_LIKENESS", LIKENESS_PROGRAM},
                        {"OMPI_ALLOW_RUN_AS_ROOT", "1"},
                        {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"},
                        {"OMPI_MCA_rmaps_base_oversubscribe", "1"},
                        {"PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe"}}};
    for (const std::string& block : extract_shell_blocks(read_contents(page))) {
      const ProcessResult result =
          Process({"bash", "-euxo", "pipefail", "-c", block}, options).wait(3 * default_timeout);
      CAPTURE(page, block, result.err);
      CHECK(result.status == 0);
      ++block_count;
    }
  }
  CHECK(block_count > 0);
}

TEST_CASE("every link in the manual names an existing file") {
  for (const fs::path& page : list_pages()) {
    for (const std::string& file : extract_link_targets(read_contents(page))) {
      CAPTURE(page, file);
      CHECK(fs::exists(page.parent_path() / file));
    }
  }
}

}  // namespace likeness::test
