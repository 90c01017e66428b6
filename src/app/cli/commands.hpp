// commands.hpp: the subcommands. Each returns an exit status, or throws.
#pragma once
#include <span>
#include <string>

#include "formats/settings/options.hpp"

namespace likeness {

inline constexpr int exit_failure = 1;
inline constexpr int exit_usage = 2;

/// One image, in the terminal.
int run_evolve_command(const Options& options);
/// One image or none, in the window.
int run_watch_command(const Options& options);
/// Several images, or directories.
int run_batch_command(const Options& options);
int run_render_command(const Options& options);
int run_score_command(const Options& options);
int run_devices_command();
/// Takes the arguments of fogleman's primitive.
int run_primitive_command(std::span<const std::string> arguments);

}  // namespace likeness
