#include "app/window/run/run_controller.hpp"

#include <algorithm>
#include <array>

#include "app/job/log.hpp"
#include "app/media/decoding/image_file.hpp"
#include "app/window/run/config_io.hpp"
#include "likeness/error.hpp"

namespace likeness::window {
namespace {

constexpr int max_display_size = 2048;
constexpr int max_individual_thumbnails = 23;
constexpr int min_thumbnail_count = 15;  // Ancestors pad the gallery to this count.

TargetInfo make_target_info(const Evolution& evolution, const Options& options) {
  const Size input_size = evolution.best().picture;
  const std::filesystem::path& file = options.inputs.front();
  // At the working size, the target would look blurred next to the result.
  const Size display_size =
      with_longer_side(input_size, std::min(input_size.longer_side(), max_display_size));
  const Image& working_image = evolution.target().image;
  const bool needs_reload =
      display_size.longer_side() > working_image.size.longer_side() && is_regular_file(file);
  const int export_side = options.exports.output_size.value_or(input_size.longer_side());
  return {.name = file.filename().string(),
          .image = needs_reload ? ImageFile(file).load(display_size).image : working_image,
          .export_size = with_longer_side(input_size, export_side),
          .device = name_of(evolution.device().device) + " · " + evolution.device().description,
          .exports_blurred = options.exports.blur};
}

}  // namespace

RunController::Run::Run(const Options& options, Naming naming, const RunController& controller)
    : job(enable_gradual_growth(options), {.naming = naming}),
      cancel_callback(controller.cancel_source_.get_token(), [this] { job.cancel(); }),
      abort_callback(controller.abort_source_.get_token(), [this] { job.abort(); }),
      target(std::make_shared<TargetInfo>(make_target_info(job.get_evolution(), options))),
      focus(std::make_shared<WeightMap>(job.get_evolution().target().focus)) {
  record_progress(0);
}

void RunController::Run::record_progress(double elapsed_seconds) {
  history.record_best(job.get_evolution().progress(), job.get_evolution().best(), elapsed_seconds);
}

RunController::RunController(Options options)
    : options_(std::move(options)),
      command_line_outputs_(options_.outputs),
      closes_at_limit_(has_limit(options_)) {
  require_single_input(options_);
  if (!options_.inputs.empty()) run_ = std::make_unique<Run>(options_, Naming::as_given, *this);
}

std::optional<Clock::time_point> RunController::get_next_step_time() const {
  if (!is_active() || is_paused_) return std::nullopt;
  const std::chrono::duration<double> interval(
      get_step_interval(speed_, run_->job.get_evolution().settings(), run_->is_growing));
  return std::max(earliest_step_time_,
                  last_step_start_ + std::chrono::round<Clock::duration>(interval));
}

void RunController::step() {
  last_step_start_ = Clock::now();
  Run& run = get_active_run();
  const Evolution& evolution = run.job.get_evolution();
  const int previous_count = evolution.progress().shapes;
  if (!run.job.step()) {
    finish_run();
    is_done_ = closes_at_limit_;
    return;
  }
  const int shape_count = evolution.progress().shapes;
  run.is_growing = previous_count < shape_count && shape_count < evolution.settings().shape_count();
  run.undo_stack.clear();
  run.last_clicked_shape = {};
  const Clock::time_point now = Clock::now();
  const Clock::time_point start = std::exchange(run.last_step_end, now).value_or(last_step_start_);
  run.record_progress(std::chrono::duration<double>(now - start).count());
}

RunController::Run& RunController::get_run() {
  if (!run_) throw UsageError("no image is loaded: drop one on the window");
  return *run_;
}

RunController::Run& RunController::get_active_run() {
  if (!get_run().is_finished) return *run_;
  throw UsageError("the run is finished and saved: restart it, or drop an image");
}

void RunController::finish_run() {
  run_->is_finished = true;
  try {
    notifications_.push_back({"Saved " + join_paths(run_->job.finish())});
  } catch (const Error& error) {
    notifications_.push_back({error.what(), true});
    if (!save_error_) save_error_ = std::current_exception();
  }
}

void RunController::stop_run() {
  if (!is_active()) return;
  run_->job.cancel();
  finish_run();
}

void RunController::close() {
  stop_run();
  if (save_error_) std::rethrow_exception(save_error_);
}

Snapshot RunController::make_snapshot() {
  Snapshot snapshot;
  snapshot.options = is_active() ? run_->job.get_options() : options_;
  snapshot.paused = is_paused_;
  if (!run_) return snapshot;
  const Evolution& evolution = run_->job.get_evolution();
  // An unchanged genome keeps its address, so that RenderThread skips the request.
  std::shared_ptr<const Genome>& best = run_->best;
  if (!best || *best != evolution.best()) best = std::make_shared<Genome>(evolution.best());
  Gallery gallery{{best, evolution.progress().rmse}};
  const int max_count = is_population_visible_ ? max_individual_thumbnails : 1;
  for (int rank = 0; Individual& individual : evolution.population(max_count)) {
    if (++rank == 1) run_->history.record_leader(individual.rmse);
    if (rank == 1 && individual.genome == *best) continue;
    gallery.push_back({std::make_shared<Genome>(std::move(individual.genome)), individual.rmse,
                       ThumbnailKind::individual, rank});
  }
  gallery.append_range(
      run_->history.select_ancestors(min_thumbnail_count - static_cast<int>(gallery.size())));
  snapshot.target = run_->target;
  snapshot.best = best;
  snapshot.focus = run_->focus;
  snapshot.gallery = std::make_shared<Gallery>(std::move(gallery));
  snapshot.progress = evolution.progress();
  snapshot.history = run_->history.get_statistics();
  snapshot.finished = run_->is_finished;
  snapshot.can_undo = !run_->undo_stack.empty();
  return snapshot;
}

void RunController::execute_command(const RunCommand& command) try {
  command(*this);
} catch (const Error& error) {
  notifications_.push_back({error.what(), true});
}

void RunController::set_paused(bool is_paused) {
  if (run_ && is_paused_) run_->last_step_end.reset();  // Excludes the pause from the plot.
  is_paused_ = is_paused;
}

void RunController::step_once() {
  set_paused(true);
  step();
}

void RunController::report_saved_files(std::span<const std::filesystem::path> files) {
  notifications_.push_back({"Saved " + join_paths(files)});
  Log(options_.quiet, {}).note("saved " + join_paths(files));
}

void RunController::save_settings() {
  const WeightMap* painted_focus = run_ && run_->has_painted_focus ? run_->focus.get() : nullptr;
  report_saved_files(std::array{save_config(options_, painted_focus)});
}

void RunController::open_files(std::span<const std::filesystem::path> files) {
  Options options = apply_dropped_files(options_, files);
  if (options.inputs.empty()) {
    notifications_.push_back({"Settings loaded. Now drop a picture."});
  } else {
    if (is_active()) {
      // A dry run throws while the active run can still continue. The real job is created after
      // that run is saved, or both could reserve the same output names.
      Options dry_run_options = options;
      dry_run_options.quiet = true;
      const Job dry_run(dry_run_options, {.naming = Naming::unique});
    }
    stop_run();
    // The command line's output names apply to the first run only.
    const bool is_first = !run_ && options.outputs == command_line_outputs_;
    run_ = std::make_unique<Run>(options, is_first ? Naming::as_given : Naming::unique, *this);
    is_paused_ = false;
  }
  options_ = std::move(options);
  closes_at_limit_ = closes_at_limit_ && has_limit(options_);
}

}  // namespace likeness::window
