#include "app/job/path_conflict_checker.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include "likeness/error.hpp"

namespace likeness {

namespace fs = std::filesystem;

namespace {

std::optional<std::string> get_inode_key(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return fmt::format("{}:{}", status.st_dev, status.st_ino);
}

}  // namespace

std::string get_file_identity(const fs::path& path) {
  if (auto inode = get_inode_key(path)) return *inode;
  // "new/../a.png" resolves to an existing file once the directory has been created.
  std::error_code error;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(path, error), error);
  if (error) return path;
  if (auto inode = get_inode_key(resolved)) return *inode;
  const fs::path link_target = fs::read_symlink(resolved, error);
  if (error) return resolved;
  return fs::weakly_canonical(resolved.parent_path() / link_target, error);
}

void PathConflictChecker::add_input(const fs::path& path) {
  const fs::path file = path == "-" ? "/dev/stdin" : path;
  std::error_code ignored;
  if (fs::is_regular_file(file, ignored)) inputs_.emplace(get_file_identity(file), path);
}

void PathConflictChecker::add_inputs(const Options& options) {
  for (const fs::path& input : options.inputs) add_input(input);
  for (const FocusRegion& region : options.focus.regions) {
    if (const auto* mask = std::get_if<fs::path>(&region)) add_input(*mask);
  }
  for (const fs::path& file : options.parsed_files) add_input(file);
  if (options.from) add_input(*options.from);
}

void PathConflictChecker::add_output(const fs::path& path, const fs::path& image) {
  std::error_code ignored;
  if (path != "-" && fs::is_character_file(path, ignored)) return;  // Such as /dev/null.
  const std::string identity = get_file_identity(path == "-" ? "/dev/stdout" : path);
  if (const auto input = inputs_.find(identity); input != inputs_.end()) {
    throw UsageError(
        fmt::format("the output {} would overwrite the input {}", path.string(), input->second));
  }
  const auto [entry, is_new] = outputs_.emplace(identity, OutputEntry{path, image});
  if (is_new) return;
  const OutputEntry& previous = entry->second;
  if (previous.image != image) {
    throw UsageError(fmt::format(
        "{} and {} would both be written to {}{}", previous.image, image.string(), path.string(),
        fs::path(previous.image).stem() == image.stem() ? "" : "; put {name} in the output"));
  }
  if (path == "-") throw UsageError("only one output or report can go to standard output");
  throw UsageError(fmt::format("the outputs {} and {} are one file", previous.path, path.string()));
}

void PathConflictChecker::add_outputs(const OutputPlan& plan, const ExportSettings& exports,
                                      const fs::path& image) {
  for (const Output& output : plan.list_outputs()) {
    for (const fs::path& file : list_output_files(output, exports)) add_output(file, image);
  }
  if (plan.report) add_output(*plan.report, image);
  if (plan.log) add_output(*plan.log, image);
  if (plan.focus_map) add_output(*plan.focus_map, image);
}

}  // namespace likeness
