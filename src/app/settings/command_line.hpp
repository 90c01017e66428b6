// command_line.hpp: the program's arguments, as a command and its options.
#pragma once
#include <cstdint>
#include <span>
#include <string>

#include "formats/settings/options.hpp"

namespace likeness {

enum class Command : std::uint8_t { evolve, render, score, devices, help, version };

struct CommandLine {
  Command command = Command::evolve;
  /// Validated. `render` has one input and some output, and `score` two inputs. `evolve` has an
  /// input, unless it has `watch`.
  Options options;
  std::string help;  ///< The text for `Command::help`.
};

/// Takes the arguments after the program's name; the caller handles `primitive`. Flags
/// override `--config`, and both override the shape settings that the `--from` file records. Throws
/// UsageError, or Error for an unreadable file.
[[nodiscard]] CommandLine parse_command_line(std::span<const std::string> arguments);

}  // namespace likeness
