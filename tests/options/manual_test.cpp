#include "formats/settings/table.hpp"
#include "helpers.hpp"
#include "support/process.hpp"

namespace likeness::test {
namespace {

/// What bash offers for the last of `words`.
std::string get_completions(const std::vector<std::string>& words) {
  const TemporaryDirectory directory;
  directory.write("photo 1.jpg", "");
  std::vector<std::string> command{"bash", "-c",
                                   R"(source "$0"; COMP_WORDS=(likeness "$@"); COMP_CWORD=$#
                                      _likeness; IFS='|'; printf %s "${COMPREPLY[*]}")",
                                   build_directory / "likeness.bash"};
  command.append_range(words);
  return run_process(command, {.directory = directory.path()}).out;
}

TEST_CASE("the settings page is current") {
  INFO("copy settings.md from the build directory to docs/");
  const bool is_current = read_contents(build_directory / "settings.md") ==
                          read_contents(source_directory / "docs/settings.md");
  CHECK(is_current);
}

TEST_CASE("the man page has every flag") {
  std::string page = read_contents(build_directory / "likeness.1");
  std::erase(page, '\\');
  for (const auto* setting : syntax::get_all_settings()) {
    CHECK_THAT(page, ContainsSubstring("fB--" + std::string(setting->name) + "fR"));
  }
}

TEST_CASE("bash completes commands, flags, values and files") {
  CHECK(get_completions({"ren"}) == "render");
  CHECK(get_completions({"pho"}) == "photo 1.jpg");
  CHECK(get_completions({"a.jpg", "--eff"}) == "--effort");
  CHECK(get_completions({"score", "--eff"}).empty());
  CHECK(get_completions({"--effort", ""}) == "draft|normal|best");
  CHECK(get_completions({"--effort", "=", "b"}) == "best");
  CHECK(get_completions({"--shape", "line,ci"}) == "line,circle");
  CHECK(get_completions({"--config", "fo"}) == "focus|forza");
  CHECK(get_completions({"--focus", "p"}) == "photo 1.jpg");
}

}  // namespace
}  // namespace likeness::test
