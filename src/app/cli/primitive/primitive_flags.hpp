// primitive_flags.hpp: the command line of fogleman's primitive, which follows Go's flag package.
#pragma once
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace likeness {

/// One `-n`, with the flags that apply to it.
struct PrimitiveStage {
  int step_count = 0;
  int mode = 1;
  int alpha = 128;
  int repeat_count = 0;
};

struct PrimitiveFlags {
  std::string input;
  std::vector<std::string> outputs;
  std::vector<PrimitiveStage> stages;
  std::string background;
  std::string first_ignored_argument;  ///< Parsing stops at the first one that is not a flag.
  int input_size = 256;
  int output_size = 1024;
  int frame_interval = 1;
  int thread_count = 0;
  bool verbose = false;
  bool help = false;
};

extern const std::string_view primitive_usage;

/// Throws UsageError for a flag that primitive would not parse.
[[nodiscard]] PrimitiveFlags parse_primitive_flags(std::span<const std::string> arguments);

}  // namespace likeness
