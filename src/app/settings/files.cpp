#include "app/settings/files.hpp"

#include <algorithm>
#include <cstdlib>

#include "app/io/input_file.hpp"

namespace likeness {
namespace {

namespace fs = std::filesystem;

/// Relative to the executable, so that an installation is relocatable.
fs::path get_config_directory() {
  std::error_code error;
  const fs::path bin_directory = fs::read_symlink("/proc/self/exe", error).parent_path();
  const fs::path build_configs = bin_directory / "share/likeness/configs";
  return fs::is_directory(build_configs, error)
             ? build_configs
             : bin_directory.parent_path() / "share/likeness/configs";
}

fs::path find_shipped_config(const std::string& name) {
  const std::vector<std::string> names = list_shipped_configs();
  if (names.empty()) return name;
  const std::vector<std::string_view> choices(names.begin(), names.end());
  return get_config_directory() / (names[syntax::parse_choice(name, choices)] + ".toml");
}

/// Excludes /dev/stdin, which is a regular file when redirected from one.
bool is_ordinary_file(const fs::path& path) {
  std::error_code error;
  return fs::is_regular_file(path, error) && path.parent_path() != "/dev";
}

}  // namespace

const FileLoader& get_file_loader() {
  const char* const home = std::getenv("HOME");
  static const FileLoader loader{read_file, is_ordinary_file, find_shipped_config,
                                 home == nullptr ? "" : home};
  return loader;
}

std::vector<std::string> list_shipped_configs() {
  std::vector<std::string> names;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(get_config_directory(), error)) {
    if (entry.path().extension() == ".toml") names.push_back(entry.path().stem());
  }
  std::ranges::sort(names);
  return names;
}

Options apply_config(Options options, const fs::path& path) {
  const syntax::SettingAssignment config{&syntax::get_setting("config"), "config", {path.string()}};
  return syntax::resolve_layers(std::move(options), {{config}, {}, {&get_file_loader()}});
}

std::string format_config(const Options& options, const fs::path& directory) {
  return syntax::format_toml(options, [&](const fs::path& path) {
    if (path == "-") return path.string();
    const fs::path relative = fs::proximate(fs::absolute(path), fs::absolute(directory / "."));
    // A bare name could be parsed as a keyword.
    const bool is_bare = !relative.has_parent_path() && !relative.has_extension();
    return (is_bare ? "." / relative : relative).string();
  });
}

GenomeFile read_genome_file(const fs::path& path) {
  return syntax::load_genome_file(path, get_file_loader());
}

}  // namespace likeness
