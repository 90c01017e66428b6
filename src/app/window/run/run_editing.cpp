// run_editing.cpp: the RunController commands that edit the active run, and their backups.
#include <algorithm>
#include <cmath>
#include <limits>
#include <system_error>

#include "app/job/checkpoint.hpp"
#include "app/job/log.hpp"
#include "app/settings/files.hpp"
#include "app/window/run/run_controller.hpp"
#include "engine/core/transparency.hpp"
#include "formats/settings/setting.hpp"
#include "likeness/error.hpp"

namespace likeness::window {
namespace {

/// Without it, key repeat or consecutive clicks would write one backup per event.
constexpr double backup_debounce_seconds = 5;
/// Without it, the engine could replace a deleted shape before the next frame.
constexpr std::chrono::milliseconds step_delay_after_deletion{500};

float compute_shape_distance(const Shape& a, const Shape& b) {
  if (a.kind != b.kind) return std::numeric_limits<float>::infinity();
  float sum = 0;
  for (int i = 0; i < max_parameters; ++i) sum += std::abs(a.geometry[i] - b.geometry[i]);
  return sum;
}

}  // namespace

void RunController::edit_with_backup(std::string_view control, const std::function<void()>& edit) {
  const Job& job = run_->job;
  const Evolution& evolution = job.get_evolution();
  const Progress progress = evolution.progress();
  const bool is_repeat = control == run_->backup_control &&
                         progress.fitness >= run_->backup_progress.fitness &&
                         progress.seconds < run_->backup_progress.seconds + backup_debounce_seconds;
  if (is_repeat || progress.shapes == 0) return edit();

  const Genome genome = evolution.best();
  const WeightMap focus = evolution.target().focus;
  const std::string name = job.get_output_stem().string() + "-backup.json";
  const auto path = write_to_fallback_directory(name, format_genome(genome, job.get_options()),
                                                job.get_permissions_source());
  if (!path) throw Error("cannot write the backup " + name + "; the edit was not applied");
  std::error_code ignored;
  try {
    edit();
  } catch (const UsageError&) {
    std::filesystem::remove(*path, ignored);
    throw;
  }
  if (evolution.best() == genome && evolution.target().focus.weights == focus.weights) {
    std::filesystem::remove(*path, ignored);
    return;
  }
  run_->backup_control = control;
  run_->backup_progress = progress;
  notifications_.push_back({"The earlier genome is kept in " + path->string()});
  // Also logged, because the window may close before it shows the notification.
  Log(options_.quiet).warn("the genome from before this change is kept in " + path->string());
}

void RunController::commit_edit() {
  run_->job.notify_reconfigured();
  run_->record_progress(0);
}

void RunController::change_setting(std::string_view name, std::string_view value) {
  Options requested_options = options_;
  apply_setting(requested_options, name, value);
  if (is_active()) {
    Evolution& evolution = run_->job.get_evolution();
    Options options = run_->job.get_options();
    apply_setting(options, name, value);
    validate(options);
    // `options` has the requested limits; keep the effective ones that Job derived from them.
    Settings& settings = options.settings;
    settings.seconds = evolution.settings().seconds;
    settings.generations = evolution.settings().generations;
    settings.endless = evolution.settings().endless;
    const Target& target = evolution.target();
    for (const auto& path : options.outputs) {
      settings = constrain_to_format(settings, resolve_output(path, options.format).format,
                                     options.get_explicit_settings(),
                                     has_visible_transparency(target), target.image.size);
    }
    edit_with_backup(name, [&] { evolution.change(settings); });
    run_->undo_stack.clear();
    commit_edit();
  }
  options_ = std::move(requested_options);
}

void RunController::set_focus(WeightMap focus) {
  Run& run = get_active_run();
  edit_with_backup("focus", [&] { run.job.get_evolution().change(focus); });
  run.focus = std::make_shared<WeightMap>(std::move(focus));
  run.has_painted_focus = true;
  commit_edit();
}

void RunController::delete_shape(const Shape& clicked_shape) {
  Run& run = get_active_run();
  Genome genome = run.job.get_evolution().best();
  // A second click can arrive before the first deletion is displayed.
  if (!genome.shapes.empty() && clicked_shape != run.last_clicked_shape) {
    const auto nearest = std::ranges::min_element(genome.shapes, {}, [&](const Shape& shape) {
      return compute_shape_distance(shape, clicked_shape);
    });
    const std::pair deletion(nearest - genome.shapes.begin(), *nearest);
    genome.shapes.erase(nearest);
    edit_with_backup("delete", [&] { run.job.get_evolution().change(genome); });
    run.last_clicked_shape = clicked_shape;
    run.undo_stack.push_back(deletion);
    commit_edit();
  }
  earliest_step_time_ = Clock::now() + step_delay_after_deletion;
}

void RunController::undo_deletion() {
  Run& run = get_active_run();
  if (run.undo_stack.empty()) return;
  Genome genome = run.job.get_evolution().best();
  const auto [index, shape] = run.undo_stack.back();
  genome.shapes.insert(genome.shapes.begin() + std::min(index, std::ssize(genome.shapes)), shape);
  run.job.get_evolution().change(genome);
  run.undo_stack.pop_back();
  run.last_clicked_shape = {};
  commit_edit();
}

}  // namespace likeness::window
