#include "app/job/partial_outputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "app/io/output_file.hpp"
#include "app/job/output_plan.hpp"

namespace likeness {

namespace fs = std::filesystem;

bool has_existing_file(const Output& output, const ExportSettings& exports) {
  return std::ranges::any_of(list_output_files(output, exports), is_nonempty_file);
}

PartialOutputs::PartialOutputs(std::vector<Output> outputs, const ExportSettings& exports,
                               const std::function<bool(const Output&)>& is_replaceable)
    : exports_(exports), original_outputs_(outputs), outputs_(std::move(outputs)) {
  std::vector<std::size_t> redirected_indices;
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    const Output& output = outputs_[i];
    if (has_existing_file(output, exports) && !(is_replaceable && is_replaceable(output))) {
      redirected_indices.push_back(i);
    }
  }
  if (redirected_indices.empty()) return;
  // The last callback is for the suffix that gets locked.
  name_lock_.emplace([&](const std::string& suffix) {
    std::vector<fs::path> files;
    for (const std::size_t i : redirected_indices) {
      outputs_[i].path = insert_suffix(original_outputs_[i].path, ".partial" + suffix);
      files.append_range(list_output_files(outputs_[i], exports));
    }
    return files;
  });
}

void PartialOutputs::finalize(const Log& log) const {
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    if (outputs_[i] == original_outputs_[i] || !has_existing_file(outputs_[i], exports_)) continue;
    const fs::path original = list_output_files(original_outputs_[i], exports_).front();
    for (const fs::path& file : list_output_files(outputs_[i], exports_))
      copy_permissions(original, file);
    log.warn(fmt::format("{} is unchanged; the partial result is in {}",
                         original_outputs_[i].path.string(), outputs_[i].path.string()));
  }
}

}  // namespace likeness
