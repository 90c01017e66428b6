// destination.hpp: a job's outputs, named, locked and checked before its run.
#pragma once
#include <filesystem>
#include <optional>

#include "app/job/checkpoint.hpp"
#include "app/job/filename_lock.hpp"
#include "app/job/job.hpp"
#include "app/job/output_plan.hpp"

namespace likeness {

/// Throws UsageError if `options` has `max_bytes` and only genome outputs, which
/// `parse_command_line` accepts.
void check_max_bytes_output(const Options& options);

class Destination {
 public:
  /// Creates missing directories. Throws UsageError if an output is an input or another output, or
  /// does not support the export settings, and Error if one can't be written.
  Destination(const Options& options, const JobPolicy& policy, Size image_size);

  [[nodiscard]] const OutputPlan& get_plan() const { return plan_; }
  /// The genome output, if it does not exist yet; otherwise a separate file.
  [[nodiscard]] const Checkpoint::Location& get_checkpoint_location() const {
    return checkpoint_location_;
  }

 private:
  void lock_unused_names(Options options, const JobPolicy& policy,
                         const std::filesystem::path& relative_name);

  OutputPlan plan_;
  std::optional<FilenameLock> name_lock_;
  Checkpoint::Location checkpoint_location_;
};

}  // namespace likeness
