// partial_outputs.hpp: paths for an incomplete result that must not replace existing outputs.
#pragma once
#include <functional>
#include <optional>
#include <vector>

#include "app/job/filename_lock.hpp"
#include "app/job/log.hpp"
#include "app/media/export.hpp"

namespace likeness {

/// Whether writing `output` would replace a regular file that is not empty.
[[nodiscard]] bool has_existing_file(const Output& output, const ExportSettings& exports);

/// Redirects each output that exists to an unused NAME.partial.EXT, which it reserves.
class PartialOutputs {
 public:
  /// Outputs for which `is_replaceable` holds keep their paths. Throws Error if the directory of a
  /// redirected output is not writable.
  PartialOutputs(std::vector<Output> outputs, const ExportSettings& exports,
                 const std::function<bool(const Output&)>& is_replaceable = {});

  [[nodiscard]] const std::vector<Output>& get_outputs() const { return outputs_; }
  /// Call after writing. Gives each redirected file the permissions of the original, and names both
  /// in a warning.
  void finalize(const Log& log) const;

 private:
  ExportSettings exports_;
  std::vector<Output> original_outputs_;
  std::vector<Output> outputs_;
  std::optional<FilenameLock> name_lock_;
};

}  // namespace likeness
