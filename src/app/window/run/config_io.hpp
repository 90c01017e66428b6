// config_io.hpp: options from dropped files, and the window's options as a config file.
#pragma once
#include <filesystem>
#include <span>

#include "formats/settings/options.hpp"
#include "likeness/focus.hpp"

namespace likeness::window {

/// Throws UsageError if `options.inputs` has more than one element.
void require_single_input(const Options& options);

/// A dropped config replaces the settings. The input is the dropped image, else the config's, else
/// that of `current`. Throws Error for an invalid config, or for multiple images or configs.
[[nodiscard]] Options apply_dropped_files(const Options& current,
                                          std::span<const std::filesystem::path> files);

/// Writes `options` to an unused name in the output directory, and returns the path. A non-null
/// `painted_focus` is saved as a mask file. Outputs are omitted, so that running the config cannot
/// overwrite this run's results. Throws Error.
std::filesystem::path save_config(Options options, const WeightMap* painted_focus);

}  // namespace likeness::window
