// options.hpp: every setting of a run.
#pragma once
#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "formats/constraints.hpp"
#include "formats/export_settings.hpp"
#include "formats/format.hpp"
#include "likeness/config.hpp"

namespace likeness {

/// One process's partition of a batch.
struct Shard {
  int index = 0;  ///< 0-based: `--shard 1/4` is index 0.
  int count = 1;
  bool automatic = false;  ///< An MPI launcher or Slurm supplies `index` and `count`.

  bool operator==(const Shard&) const = default;
};

/// A Config, and the settings that only the program uses. Each has one row in table.cpp. The path
/// "-" is standard input or output.
struct Options : Config {
  std::vector<std::filesystem::path> inputs;  ///< Images and directories; a genome for `render`.
  std::vector<std::filesystem::path> outputs;
  std::optional<Format> format;  ///< For an output without a known extension.
  std::optional<std::filesystem::path> report;
  std::optional<std::filesystem::path> log;  ///< The CSV file with a row per generation.
  std::optional<std::filesystem::path> from;
  std::optional<std::filesystem::path> save_focus;

  ExportSettings exports;
  std::vector<int> layers;  ///< Ascending shape counts, at each of which the outputs are written.

  bool watch = false;
  bool quiet = false;
  bool skip_existing = false;
  std::optional<Shard> shard;

  /// The names of the settings that came from a flag, a config or the `from` file.
  std::set<std::string, std::less<>> given;
  /// The subset of `given` that came from the `from` file alone.
  std::set<std::string, std::less<>> inherited;
  /// Every config, palette and kernel file that was read to produce these options.
  std::vector<std::filesystem::path> parsed_files;
  /// For the caller to print: arguments that have no effect, and ambiguities in the `from` file.
  std::vector<std::string> warnings;

  [[nodiscard]] bool was_given(std::string_view name) const { return given.contains(name); }
  [[nodiscard]] ExplicitSettings get_explicit_settings() const;
};

/// Sets the total shape count. An increase goes to the last stage, and a decrease scales all stages
/// in proportion. Throws UsageError if `shape_count` is below the stage count.
void set_shape_count(Settings& settings, int shape_count);

/// Throws UsageError if two settings conflict.
void validate(const Options& options);

/// The outputs, or the default ones if none is given. A path of unknown format is omitted, because
/// output planning reports it.
[[nodiscard]] std::vector<Output> list_output_formats(const Options& options);

}  // namespace likeness
