// genome_file.hpp: genomes as JSON text, with the settings that produced them. See docs/genome.md.
#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "likeness/config.hpp"
#include "likeness/genome.hpp"

namespace likeness {

inline constexpr int genome_format_version = 1;

struct ParsedGenome {
  Genome genome;
  /// The recorded settings. If there are none, the count and kinds are those of the shapes.
  Config config;
  std::vector<std::string> warnings;  ///< One for each ambiguity in a Geometrize file.
};

// Any thread may call the functions below.

/// Parses a genome or a Geometrize file. The extension of `file_name` selects the dialect of an
/// ambiguous Geometrize file. Throws Error, naming the line or the shape.
[[nodiscard]] ParsedGenome parse_genome(std::string_view text, std::string_view file_name = {});

/// Text that parses to exactly `genome`. It stores no paths, device or thread count, so one seed
/// always gives the same bytes.
[[nodiscard]] std::string format_genome(const Genome& genome, const Config& config = {});

}  // namespace likeness
