// files.hpp: configs and genomes in the file system.
#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "formats/settings/sources/sources.hpp"

namespace likeness {

/// Reads files and standard input, and finds shipped configs by name.
[[nodiscard]] const FileLoader& get_file_loader();

/// The sorted names of the shipped configs, such as "forza".
[[nodiscard]] std::vector<std::string> list_shipped_configs();

/// Applies a config to `options`, and validates the result. `path` may be the name of a shipped
/// config. Throws UsageError, naming the file, the line and the cause.
[[nodiscard]] Options apply_config(Options options, const std::filesystem::path& path);

/// A config with every setting that was given or differs from its default. Its paths are relative
/// to `directory`.
[[nodiscard]] std::string format_config(const Options& options,
                                        const std::filesystem::path& directory);

/// Reads a genome or a Geometrize file. Errors and warnings start with `path`.
[[nodiscard]] GenomeFile read_genome_file(const std::filesystem::path& path);

}  // namespace likeness
