// path_conflict_checker.hpp: rejects an output that is also an input or another output.
#pragma once
#include <filesystem>
#include <string>
#include <unordered_map>

#include "app/job/output_plan.hpp"
#include "formats/settings/options.hpp"

namespace likeness {

/// A key that is equal for all paths to one file, including links, whether or not it exists yet.
[[nodiscard]] std::string get_file_identity(const std::filesystem::path& path);

/// Add all inputs first. Adding an output throws UsageError on a conflict.
class PathConflictChecker {
 public:
  void add_input(const std::filesystem::path& path);
  /// The inputs, configs, palettes, kernels, focus mask and `--from` genome.
  void add_inputs(const Options& options);

  /// `image` is named in the error if two images of a batch have the same output.
  void add_output(const std::filesystem::path& path, const std::filesystem::path& image = {});
  void add_outputs(const OutputPlan& plan, const ExportSettings& exports,
                   const std::filesystem::path& image = {});

 private:
  struct OutputEntry {
    std::string path;
    std::string image;
  };

  std::unordered_map<std::string, std::string> inputs_;  // Both are keyed by identity.
  std::unordered_map<std::string, OutputEntry> outputs_;
};

}  // namespace likeness
