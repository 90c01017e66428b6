// batch_list.hpp: the images that a batch processes.
#pragma once
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "formats/settings/options.hpp"

namespace likeness {

struct BatchEntry {
  std::filesystem::path image_path;
  std::filesystem::path relative_name;  ///< The value of `{path}`.
};

struct BatchList {
  std::vector<BatchEntry> pending = {};  ///< For this shard, in a deterministic order.
  int up_to_date_count = 0;              ///< Images skipped by `skip_existing`.
  std::vector<std::string> errors;       ///< Unreadable directories and rejected images.
  std::string skip_notice;  ///< Counts the SVG and camera RAW files in the directories, if any.
  std::optional<std::filesystem::path> report_path;  ///< Unless each image has its own.
};

/// Whether the options describe a batch rather than a single run.
[[nodiscard]] bool is_batch(const Options& options);

/// Walks the input directories. Throws UsageError if there is no image, or if any output, in any
/// shard, is an input or another output. Writes nothing.
[[nodiscard]] BatchList list_batch(const Options& options);

}  // namespace likeness
