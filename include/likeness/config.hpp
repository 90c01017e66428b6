// config.hpp: settings as TOML text. docs/settings.md lists the keys.
#pragma once
#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "likeness/focus.hpp"
#include "likeness/genome.hpp"
#include "likeness/settings.hpp"

namespace likeness {

/// Weights each pixel by the image's response to a convolution kernel.
struct EdgeFocus {
  bool operator==(const EdgeFocus&) const = default;
};

/// The path of a mask image, a box in pixels of the source image, or edges.
using FocusRegion = std::variant<std::filesystem::path, Rect, EdgeFocus>;

/// The description of a weight map.
struct FocusSource {
  std::vector<FocusRegion> regions;  ///< Each pixel gets the maximum of their weights.
  std::optional<Kernel> kernel;      ///< Replaces the default kernel. Alone, it implies edges.

  [[nodiscard]] bool has_edge_region() const;
  bool operator==(const FocusSource&) const = default;
};

/// The settings that determine a result.
struct Config {
  Settings settings;
  std::optional<int> size;  ///< The longer side of the working size. Unset: automatic.
  FocusSource focus;
  std::optional<int> max_bytes;  ///< The byte budget of a placeholder.
  std::optional<Genome> start;   ///< The genome that the `from` key names.
};

/// The library's only access to files. Every member is optional.
struct FileLoader {
  /// Returns the contents of a config, palette, kernel or genome file. Should throw Error if it is
  /// unreadable or exceeds `max_bytes`. Unset: a config that needs a file is an error.
  std::function<std::string(const std::filesystem::path& path, std::size_t max_bytes)> read_file =
      {};
  /// Whether a regular file exists, which makes a value without an extension a path. Paths in a
  /// config for which it returns false, such as a pipe, are not relative to that config.
  std::function<bool(const std::filesystem::path& path)> is_file = {};
  /// Returns the path for a config name that is not a file, as in `config = "forza"`.
  std::function<std::filesystem::path(const std::string& name)> find_config = {};
  std::filesystem::path home_directory = {};  ///< If not empty, replaces `~` in `~/path`.
};

// Any thread may call the functions below.

/// Parses and validates a config, and those that it includes. Keys that only the program uses, such
/// as `output`, are validated and ignored. Throws UsageError, naming the line and the cause, or
/// Error for a bad file.
[[nodiscard]] Config parse_config(std::string_view text, const FileLoader& loader = {});

/// A config with every key that differs from its default. `start`, `Settings::grid` and
/// `Settings::endless` are not stored.
[[nodiscard]] std::string format_config(const Config& config);

}  // namespace likeness
