// sources.hpp: the sources of settings (configs and genome files), and their order of precedence.
#pragma once
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "formats/settings/sources/config_layer.hpp"
#include "likeness/genome_file.hpp"

namespace likeness {

/// A ParsedGenome that also records which settings the file gave.
struct GenomeFile {
  Genome genome;
  Options options;
  std::vector<std::string> warnings = {};
};

namespace syntax {

/// Loads and parses a genome or a Geometrize file. Errors and warnings start with `path`.
[[nodiscard]] GenomeFile load_genome_file(const std::filesystem::path& path,
                                          const FileLoader& loader);

/// Reads no file. Throws UsageError, starting with `file_name` and the line number.
[[nodiscard]] ConfigLayer parse_toml(std::string_view text, const std::string& file_name,
                                     const PathResolver& resolver);

/// A config with every setting that was given or differs from its default.
[[nodiscard]] std::string format_toml(const Options& options, const PathFormatter& path_formatter);

/// Applies to `options`, in increasing precedence: the shape settings of the `from` genome, the
/// configs that `top_layer` includes, and `top_layer`, which must have a loader.
[[nodiscard]] Options resolve_layers(Options options, const ConfigLayer& top_layer);

/// If `options` requests more shapes than `options.start` has, and its kinds or vertex count would
/// replace some of those, restores both from `recorded_stages` and moves the added shapes to a
/// separate stage. `recorded_stages` has one element for each stage of `options`.
void append_stage_for_added_shapes(Options& options, const std::vector<Stage>& recorded_stages);

}  // namespace syntax
}  // namespace likeness
