// geometrize.hpp: reading and writing the JSON of Geometrize and of the Forza painters.
#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "likeness/genome.hpp"
#include "likeness/image.hpp"

// All functions are thread-safe, and none accesses a file.
namespace likeness {

/// Geometrize's desktop dialect, in canvas pixels. Each entry's score is measured against `target`
/// or, if that is null, against the genome's own rendering. Throws UsageError, naming the shape,
/// for a polygon or for a stroke that is not 1 px wide.
[[nodiscard]] std::string to_geometrize(const Genome& genome, const Image* target = nullptr);

/// The subset of that dialect that Forza importers read. Throws UsageError unless all shapes are
/// circles or ellipses with integer geometry and an alpha of at least 2, and they fit in Forza's
/// 3,000 layers.
[[nodiscard]] std::string to_forza(const Genome& genome, const Image* target = nullptr);

struct GeometrizeFile {
  Genome genome;
  std::vector<std::string> warnings;  ///< One for each ambiguity, with the interpretation chosen.
};

/// Parses Geometrize's desktop or web dialect, or a Forza generator's, into a valid genome. The
/// suffix of `file_name`, `.forza.json` or `.geometrize.json`, selects the dialect if `text` is
/// valid in both. Throws UsageError, naming the cause but not the file, for any invalid `text`.
[[nodiscard]] GeometrizeFile parse_geometrize(std::string_view text,
                                              std::string_view file_name = {});

}  // namespace likeness
