// run_controller.hpp: owns the window's successive runs, and executes the UI's commands on them.
#pragma once
#include <exception>
#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <utility>

#include "app/job/job.hpp"
#include "app/window/run/run_history.hpp"
#include "app/window/run/speed.hpp"

namespace likeness::window {

class RunController;
using RunCommand = std::function<void(RunController&)>;

/// Not thread-safe, except for `cancel` and `abort`. A command that throws Error changes nothing.
class RunController {
 public:
  /// Starts a run if `options` has an input. Propagates errors from Job's constructor.
  explicit RunController(Options options);

  /// When to call `step`; unset if there is no active run, or it is paused.
  [[nodiscard]] std::optional<Clock::time_point> get_next_step_time() const;
  void step();
  /// Whether a run has ended under a limit from the command line, which closes the window.
  [[nodiscard]] bool is_done() const { return is_done_; }
  void cancel() { cancel_source_.request_stop(); }  ///< See `Job::cancel`.
  void abort() { abort_source_.request_stop(); }    ///< See `Job::abort`.
  /// Saves the active run, then rethrows the first error from saving any run.
  void close();

  [[nodiscard]] Snapshot make_snapshot();
  [[nodiscard]] std::vector<Notification> take_notifications() {
    return std::exchange(notifications_, {});
  }
  /// Turns an Error from `command` into a notification.
  void execute_command(const RunCommand& command);

  void set_paused(bool is_paused);
  void step_once();
  void set_speed(const Speed& speed) { speed_ = speed; }
  /// Copying the population is expensive, so snapshots include it only while it is visible.
  void set_population_visible(bool is_visible) { is_population_visible_ = is_visible; }
  void export_now() { report_saved_files(get_run().job.export_now()); }
  void save_settings();
  /// Saves the active run and starts another. Empty `files` restart on the same input.
  void open_files(std::span<const std::filesystem::path> files);

  // These edit the active run, and are defined in run_editing.cpp.
  void change_setting(std::string_view name, std::string_view value);
  void set_focus(WeightMap focus);
  /// Deletes the shape nearest to `clicked_shape`, which may be from an earlier generation.
  void delete_shape(const Shape& clicked_shape);
  /// Has no effect once a generation or a setting has changed the genome.
  void undo_deletion();

 private:
  struct Run {
    Run(const Options& options, Naming naming, const RunController& controller);
    void record_progress(double elapsed_seconds);

    Job job;
    std::stop_callback<std::function<void()>> cancel_callback;
    std::stop_callback<std::function<void()>> abort_callback;
    std::shared_ptr<const TargetInfo> target;
    std::shared_ptr<const WeightMap> focus;
    std::shared_ptr<const Genome> best;
    RunHistory history;
    std::vector<std::pair<std::ptrdiff_t, Shape>> undo_stack;  // Deleted shapes, with indices.
    Shape last_clicked_shape;
    std::string backup_control;  // The control that caused the latest backup.
    Progress backup_progress;
    std::optional<Clock::time_point> last_step_end;
    bool is_growing = true;  // The last generation added shapes, and more will follow.
    bool has_painted_focus = false;
    bool is_finished = false;
  };

  [[nodiscard]] bool is_active() const { return run_ && !run_->is_finished; }
  Run& get_run();
  Run& get_active_run();
  void finish_run();
  void stop_run();
  void report_saved_files(std::span<const std::filesystem::path> files);
  void commit_edit();
  /// Saves the best genome to a backup file, then calls `edit`. Removes the file if `edit` throws
  /// UsageError or changes neither genome nor focus. Consecutive edits by one `control` share a
  /// file. Throws Error, without calling `edit`, if no directory is writable.
  void edit_with_backup(std::string_view control, const std::function<void()>& edit);

  Options options_;  // As requested, before Job applies output format constraints.
  std::vector<std::filesystem::path> command_line_outputs_;
  bool closes_at_limit_;
  std::stop_source cancel_source_;
  std::stop_source abort_source_;
  std::unique_ptr<Run> run_;
  std::vector<Notification> notifications_;
  std::exception_ptr save_error_;
  Speed speed_ = automatic_speed;
  Clock::time_point last_step_start_;
  Clock::time_point earliest_step_time_;
  bool is_paused_ = false;
  bool is_population_visible_ = false;
  bool is_done_ = false;
};

}  // namespace likeness::window
