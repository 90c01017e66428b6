// output_plan.hpp: the names of the files that one image's run writes.
#pragma once
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/media/export.hpp"
#include "formats/format.hpp"
#include "formats/settings/options.hpp"

namespace likeness {

struct OutputPlan {
  /// The outputs for each of `Options::layers`, or one set if there are none.
  std::vector<std::vector<Output>> layers;
  std::optional<std::filesystem::path> report;
  std::optional<std::filesystem::path> log;
  std::optional<std::filesystem::path> focus_map;
  /// The directory and stem of auxiliary files, such as checkpoints and snapshots.
  std::filesystem::path output_stem;

  /// All layers' outputs.
  [[nodiscard]] std::vector<Output> list_outputs() const;
  /// The checkpoint of a batch, which remains if the image is interrupted.
  [[nodiscard]] std::filesystem::path get_unfinished_path() const;
  /// The checkpoint of a single run whose outputs include no new genome file.
  [[nodiscard]] std::filesystem::path get_checkpoint_path() const;
};

/// The value of `{path}` for an input file: `input` without its extension, and without its
/// directories if they would escape the output directory.
[[nodiscard]] std::filesystem::path get_relative_name(const std::filesystem::path& input);

/// Whether `pattern` contains `{name}` or `{path}`.
[[nodiscard]] bool has_image_field(const std::filesystem::path& pattern);

/// Replaces `{path}` with `relative_name`, `{name}` with its last part, and `{layers}`; `{{` and
/// `}}` are literal braces. Throws UsageError if an output is a directory, or has an unknown field
/// or format.
[[nodiscard]] OutputPlan plan_outputs(const Options& options,
                                      const std::filesystem::path& relative_name);

/// The output's file, or the file of each of its frames.
[[nodiscard]] std::vector<std::filesystem::path> list_output_files(const Output& output,
                                                                   const ExportSettings& exports);

/// Throws UsageError if frame `frame_count` + 1 of the numbered `output` exists, because it would
/// appear to continue the new sequence.
void check_no_trailing_frames(const Output& output, int frame_count);

/// `check_export`, and `check_no_trailing_frames` if `output` is numbered.
void check_output(const Output& output, const ExportSettings& exports, Size image_size);

/// PNG, SVG and genome: `stem` with each extension.
[[nodiscard]] std::vector<Output> make_default_outputs(const std::string& stem);

[[nodiscard]] std::vector<std::filesystem::path> get_paths(const std::vector<Output>& outputs);

/// `{name}` patterns with the directories and formats of `options.outputs`, except streams.
[[nodiscard]] std::vector<std::filesystem::path> make_name_patterns(const Options& options);

/// `path` with `suffix` before its extension, which may be a double one such as ".forza.json".
[[nodiscard]] std::filesystem::path insert_suffix(const std::filesystem::path& path,
                                                  const std::string& suffix);

/// Whether `path` is standard output, a pipe or a device.
[[nodiscard]] bool is_stream(const std::filesystem::path& path);

[[nodiscard]] bool is_nonempty_file(const std::filesystem::path& path);

/// Whether both are regular files and `path` has the later modification time.
[[nodiscard]] bool is_newer_than(const std::filesystem::path& path,
                                 const std::filesystem::path& other);

/// Whether `--from` and `render` can read the format.
[[nodiscard]] constexpr bool is_genome_format(Format format) {
  return format == Format::genome || format == Format::geometrize || format == Format::forza;
}

}  // namespace likeness
