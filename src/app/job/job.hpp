// job.hpp: one image's run, from its options to its saved files.
#pragma once
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "app/job/report.hpp"
#include "formats/settings/options.hpp"
#include "likeness/evolution.hpp"

namespace likeness {

enum class Naming : std::uint8_t {
  as_given,
  /// The same directories and formats, under unused names derived from the input's.
  unique,
};

/// How a job behaves, beyond what a user's options say.
struct JobPolicy {
  Naming naming = Naming::as_given;
  /// Takes each line that is meant for the user, on any thread. Unset: they go to standard error.
  /// With `quiet`, only warnings are passed.
  std::function<void(std::string_view)> log_callback = {};
  std::chrono::milliseconds checkpoint_interval = std::chrono::seconds(10);
  /// What `{path}` stands for in an output's name. Empty: see `get_relative_name`.
  std::filesystem::path relative_name = {};
  /// For a batch. An interrupted run writes no outputs, but leaves its genome beside them,
  /// and `skip_existing` continues from that.
  bool is_batch_job = false;
  /// Lets an output replace the input image, as primitive does.
  bool may_replace_input = false;
  /// Called on the stepping thread after each generation.
  std::function<void(const Progress&)> on_generation = {};
};

/// Call a job from one thread at a time; `cancel` and `abort` may be called from any. A caught
/// signal (see interruption.hpp) aborts every job.
class Job {
 public:
  /// Checks the outputs, then loads the image, focus and starting genome. With `watch` and no
  /// limit, the run is endless. Throws Error, having changed no file, on invalid input.
  explicit Job(const Options& options, const JobPolicy& policy = {});
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  /// Saves nothing: call `finish` first.
  ~Job();

  /// Evolves one generation, and passes it to the checkpoint and to any animation. Returns false
  /// once the run is over. A GPU that fails or a lack of memory ends it, and `finish` says so.
  bool step();
  /// Ends the run permanently, interrupting the current generation. This is a normal end, as when
  /// the window closes, so `finish` replaces existing outputs.
  void cancel() noexcept;
  /// Like `cancel`, but an abnormal end: `finish` writes NAME.partial.EXT beside existing outputs.
  void abort() noexcept;

  /// For observation and `change`. Advance it only through `step`.
  [[nodiscard]] Evolution& get_evolution();
  [[nodiscard]] const Evolution& get_evolution() const;
  /// Call after `Evolution::change`, so that the change reaches the checkpoint even if no `step`
  /// follows.
  void notify_reconfigured();
  /// The job's options, with the current settings: for saving as a config.
  [[nodiscard]] Options get_options() const;
  /// The directory and name, without extension, for files that accompany the outputs.
  [[nodiscard]] std::filesystem::path get_output_stem() const;
  /// The existing output whose permissions such files take. Empty if there is none.
  [[nodiscard]] std::filesystem::path get_permissions_source() const;

  /// Writes the best so far as PNG, SVG and genome beside the outputs, under a new name each
  /// time, and returns the paths. The run may go on. Throws Error if one can't be written.
  std::vector<std::filesystem::path> export_now();
  /// Writes every output and the report, logs their paths, and returns the outputs' paths.
  /// If anything fails it writes all that it can, then throws an Error that names each failure and
  /// the file that holds the genome. Call it once.
  std::vector<std::filesystem::path> finish();
  /// The run's current statistics.
  [[nodiscard]] Report make_report() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

/// `options` for the input `image_path`, without those specific to the previous input (start
/// genome, focus box or mask, and report). Start the job with `Naming::unique`.
[[nodiscard]] Options retarget_options(Options options, const std::filesystem::path& image_path);

}  // namespace likeness
