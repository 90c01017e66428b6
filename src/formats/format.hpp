// format.hpp: output formats, and their selection by path.
#pragma once
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string_view>

namespace likeness {

enum class Format : std::uint8_t {
  png,
  jpeg,
  webp,
  svg,
  gif,
  mp4,
  webm,
  genome,
  geometrize,
  forza
};

[[nodiscard]] std::span<const Format> get_formats();
/// The value of `--format`: "png", "jpg", "json" (the genome), "forza" and so on.
[[nodiscard]] std::string_view name_of(Format format);

struct Output {
  std::filesystem::path path;  ///< "-" is standard output.
  Format format = Format::png;
  bool is_frame_sequence = false;  ///< A frame sequence: the file name contains `%d` or `%04d`.

  bool operator==(const Output&) const = default;
};

/// Selects the format by case-insensitive extension, or else uses `fallback` (`--format`). Throws
/// UsageError if neither gives one. A batch calls this on its template and then replaces `path`, so
/// that an input's name is never parsed as a counter or an extension.
[[nodiscard]] Output resolve_output(const std::filesystem::path& path,
                                    std::optional<Format> fallback = std::nullopt);

/// The output for the 1-based index `frame` of a frame sequence.
[[nodiscard]] Output get_frame_output(const Output& output, int frame);

}  // namespace likeness
