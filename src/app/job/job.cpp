#include "app/job/job.hpp"

#include <fmt/core.h>

#include <atomic>
#include <optional>
#include <stop_token>
#include <utility>

#include "app/io/input_file.hpp"
#include "app/io/output_file.hpp"
#include "app/job/destination.hpp"
#include "app/job/generation_log.hpp"
#include "app/job/interruption.hpp"
#include "app/job/log.hpp"
#include "app/job/output_writer.hpp"
#include "app/job/preparation.hpp"
#include "app/job/result_writer.hpp"
#include "app/job/resumption.hpp"
#include "app/media/animation/recording.hpp"
#include "app/settings/files.hpp"
#include "likeness/error.hpp"

namespace likeness {

namespace fs = std::filesystem;

namespace {

// Keeps the limits of `options`, not those derived for a window, a layer or a placeholder.
Options replace_settings(Options options, Settings settings) {
  settings.seconds = options.settings.seconds;
  settings.generations = options.settings.generations;
  settings.endless = options.settings.endless;
  options.settings = std::move(settings);
  return options;
}

WeightMap get_focus_weights(const Target& target) {
  const Size size = target.image.size;
  if (!target.focus.weights.empty()) return target.focus;
  return {size, std::vector<std::uint8_t>(size.area(), UINT8_MAX)};
}

}  // namespace

class Job::State {
 public:
  State(const Options& options, const JobPolicy& policy, const ImageFile& image_file)
      : is_batch_job_(policy.is_batch_job),
        on_generation_(policy.on_generation),
        log_(options.quiet, policy.log_callback),
        destination_(options, policy, image_file.size()),
        options_(is_batch_job_ && options.skip_existing
                     ? resume_unfinished(options, get_plan(), log_)
                     : options),
        evolution_(start_evolution(options_, get_plan(), image_file)),
        result_writer_(destination_, output_writer_, policy, log_),
        on_interruption_(get_interruption_token(), [this] { abort(); }) {
    if (get_plan().focus_map)
      write_pgm(get_focus_weights(evolution_.target()), *get_plan().focus_map);
    log_device();
    warn_of_discarded_shapes();
    notify_reconfigured();
  }

  bool step() {
    if (has_failed_ || output_writer_.is_cancelled()) return false;
    try {
      if (!advance_run()) return false;
    } catch (const DeviceError& error) {
      return fail_run(error.what());
    } catch (const std::bad_alloc&) {
      return fail_run("out of memory");
    }
    record_best();
    log_generation();
    if (on_generation_) on_generation_(evolution_.progress());
    return true;
  }

  void cancel() noexcept {
    cancelled_ = true;
    evolution_.cancel();
  }

  void abort() noexcept {
    aborted_ = true;
    cancel();
  }

  void notify_reconfigured() {
    is_complete_ = false;
    record_best();
  }

  Evolution& get_evolution() { return evolution_; }
  [[nodiscard]] Options get_options() const {
    return replace_settings(options_, evolution_.settings());
  }
  [[nodiscard]] const Destination& get_destination() const { return destination_; }

  std::vector<fs::path> export_now() {
    const std::string stem = get_plan().output_stem.string() + "-snapshot";
    const FilenameLock filename_lock(
        [&](const std::string& suffix) { return get_paths(make_default_outputs(stem + suffix)); });
    Options snapshot_options = get_options();
    snapshot_options.exports.animate = Animation::none;
    OutputWriter snapshot_writer;
    snapshot_writer.write(get_best(), make_default_outputs(stem + filename_lock.get_suffix()),
                          snapshot_options, nullptr, &evolution_.target().image);
    for (const fs::path& path : snapshot_writer.get_written_paths()) {
      copy_permissions(destination_.get_checkpoint_location().permissions_source, path);
    }
    snapshot_writer.throw_if_failed();
    return snapshot_writer.get_written_paths();
  }

  std::vector<fs::path> finish() {
    // An export that was cancelled in `step` has already saved what it could.
    if (!output_writer_.is_cancelled()) {
      if (options_.max_bytes) fit_byte_budget();
      result_writer_.release_output_checkpoint();
      if (is_complete_ || !is_batch_job_) save_layer(is_partial());
    }
    is_complete_ = is_complete_ && !output_writer_.is_cancelled();
    if (is_batch_job_ && !is_complete_) {
      result_writer_.write_unfinished(get_result());
    } else {
      warn_of_missing_layers();
      result_writer_.remove_checkpoints(get_result(), !is_partial());
    }
    if (const auto& path = get_plan().report) {
      result_writer_.write_statistics(*path, format_report_json(make_report()), is_partial());
    }
    if (const auto& path = get_plan().log) {
      result_writer_.write_statistics(*path, generation_log_.format_csv(), is_partial());
    }
    output_writer_.throw_if_failed();
    return output_writer_.get_written_paths();
  }

  [[nodiscard]] Report make_report() const {
    return {.image_path = options_.inputs.front(),
            .outputs = output_writer_.get_written_paths(),
            .progress = evolution_.progress(),
            .device = evolution_.device(),
            .seed = evolution_.settings().seed,
            .working_size = evolution_.target().image.size,
            .finished = is_complete_ && !any_layer_timed_out_,
            .is_complete = is_complete_};
  }

 private:
  [[nodiscard]] const OutputPlan& get_plan() const { return destination_.get_plan(); }
  [[nodiscard]] const Genome& get_best() const { return evolution_.best(); }

  [[nodiscard]] RunResult get_result() const {
    return {get_best(), get_options(), evolution_.target().image, recording_};
  }

  // Whether a signal or a error ended the run before its limit.
  [[nodiscard]] bool is_partial() const {
    return !is_complete_ && (aborted_ || has_failed_ || output_writer_.is_cancelled());
  }

  void warn_of_input(const std::string& message) const {
    log_.warn(get_input_name(options_.inputs.front()) + ": " + message);
  }

  void warn_of_discarded_shapes() const {
    const Progress& progress = evolution_.progress();
    const std::size_t start_count = options_.start ? options_.start->shapes.size() : 0;
    if (progress.replaced_shape_count > 0) {
      warn_of_input(fmt::format(
          "{} of the {} starting shapes are replaced: the settings or the output format exclude "
          "their kind or geometry",
          progress.replaced_shape_count, start_count));
    }
    if (progress.trimmed_shape_count > 0) {
      warn_of_input(fmt::format("{} of the {} starting shapes are dropped: the shape count is {}",
                                progress.trimmed_shape_count, start_count,
                                evolution_.settings().shape_count()));
    }
  }

  [[nodiscard]] std::string_view get_shortfall_cause() const {
    const Settings& settings = options_.settings;
    const Progress& progress = evolution_.progress();
    if (cancelled_ || has_failed_) return "the run was stopped";
    if (options_.max_bytes) return "--max-bytes holds no more";
    if (settings.until && progress.rmse <= *settings.until) return "--until was reached";
    if (settings.generations == 0) return "--generations is 0";
    return "no further shape lowers the error";
  }

  void warn_of_missing_shapes() {
    const auto shape_count = std::ssize(get_best().shapes);
    const int expected_count =
        (options_.max_bytes ? options_.settings : evolution_.settings()).shape_count();
    // A placeholder's count follows from its bytes, unless the user gave one.
    const bool is_count_requested = !options_.max_bytes || (options_.was_given("shapes") &&
                                                            !options_.inherited.contains("shapes"));
    const std::string count_text = is_count_requested
                                       ? fmt::format("{} of {} shapes", shape_count, expected_count)
                                       : fmt::format("{} shapes", shape_count);
    if (evolution_.progress().timed_out) {
      any_layer_timed_out_ = true;
      warn_of_input("only " + count_text + ": --time expired");
    } else if (is_count_requested && shape_count < expected_count) {
      warn_of_input(fmt::format("only {}: {}", count_text, get_shortfall_cause()));
    }
  }

  void warn_of_missing_layers() const {
    for (std::size_t i = layer_index_ + 1; i < options_.layers.size(); ++i) {
      warn_of_input(
          fmt::format("layer {} is not written: the run was stopped", options_.layers[i]));
    }
  }

  void log_device() const {
    if (!evolution_.fallback_reason().empty()) {
      log_.warn("using the CPU: " + evolution_.fallback_reason());
    }
    log_.note(format_device_message(options_.settings.device, evolution_.device()));
  }

  // Steps the current layer, or saves it and starts the next.
  bool advance_run() {
    if (!cancelled_ && evolution_.step()) {
      is_complete_ = false;
      return true;
    }
    if (evolution_.progress().timed_out && layer_index_ + 1 < get_plan().layers.size())
      complete_layer();
    if (cancelled_) return false;
    is_complete_ = layer_index_ + 1 == get_plan().layers.size();
    if (is_complete_) return false;
    save_layer(false);
    if (output_writer_.is_cancelled()) return false;
    Settings settings = evolution_.settings();
    settings.generations = options_.settings.generations;  // `complete_layer` may have set it.
    evolution_.change(get_layer_settings(std::move(settings), options_, layer_index_ + 1));
    ++layer_index_;
    return true;
  }

  // A layer's fraction of `--time` expired before it had all its shapes. A few generations add
  // them, in time taken from the later layers.
  void complete_layer() {
    constexpr int completion_generations = 4;  // Growing them all in one is 2-3 times slower.
    Settings settings = evolution_.settings();
    settings.seconds = options_.settings.seconds;
    if (cancelled_ || evolution_.get_elapsed_seconds() >= settings.seconds) return;
    settings.generations = evolution_.progress().generation + completion_generations;
    evolution_.change(std::move(settings));
    evolution_.run([this](const Progress&) { log_generation(); });
  }

  bool fail_run(const std::string& reason) {
    has_failed_ = true;
    output_writer_.add_error(reason + "\nthe run was cut short");
    return false;
  }

  void log_generation() {
    if (get_plan().log) generation_log_.add_row(evolution_.progress());
  }

  void record_best() {
    if (options_.exports.animate == Animation::evolution) recording_.add(get_best());
    result_writer_.submit_checkpoint([this, genome = get_best(), settings = evolution_.settings()] {
      return format_genome(genome, replace_settings(options_, settings));
    });
  }

  // Runs the rate-distortion phase of an interrupted run. It does nothing after a complete one.
  void fit_byte_budget() {
    evolution_.cancel();
    if (!output_writer_.try_invoke([&] { evolution_.run(); })) has_failed_ = true;
  }

  void save_layer(bool is_partial) {
    log_.note(format_summary(make_report()));
    warn_of_missing_shapes();
    if (is_partial) {
      result_writer_.write_partial(get_result(), get_plan().layers[layer_index_]);
    } else {
      result_writer_.write_final(get_result(), get_plan().layers[layer_index_]);
    }
  }

  const bool is_batch_job_;
  const std::function<void(const Progress&)> on_generation_;
  const Log log_;
  const Destination destination_;
  const Options options_;
  Evolution evolution_;

  std::size_t layer_index_ = 0;
  bool is_complete_ = false;
  bool has_failed_ = false;
  bool any_layer_timed_out_ = false;
  std::atomic<bool> aborted_ = false;
  std::atomic<bool> cancelled_ = false;
  Recording recording_;
  GenerationLog generation_log_;
  OutputWriter output_writer_;

  // These call back from other threads, so they are constructed last and destroyed first.
  ResultWriter result_writer_;
  std::stop_callback<std::function<void()>> on_interruption_;
};

Job::Job(const Options& options, const JobPolicy& policy) {
  if (options.inputs.size() != 1) throw UsageError("a run takes one picture");
  const std::jthread warm_up_thread = warm_up_async(options.settings.device);
  state_ = std::make_unique<State>(options, policy, ImageFile(options.inputs.front()));
}

Job::~Job() = default;

bool Job::step() { return state_->step(); }
void Job::cancel() noexcept { state_->cancel(); }
void Job::abort() noexcept { state_->abort(); }
Evolution& Job::get_evolution() { return state_->get_evolution(); }
const Evolution& Job::get_evolution() const { return state_->get_evolution(); }
void Job::notify_reconfigured() { state_->notify_reconfigured(); }
Options Job::get_options() const { return state_->get_options(); }
fs::path Job::get_output_stem() const { return state_->get_destination().get_plan().output_stem; }
fs::path Job::get_permissions_source() const {
  return state_->get_destination().get_checkpoint_location().permissions_source;
}
std::vector<fs::path> Job::export_now() { return state_->export_now(); }
std::vector<fs::path> Job::finish() { return state_->finish(); }
Report Job::make_report() const { return state_->make_report(); }

Options retarget_options(Options options, const fs::path& image_path) {
  options.inputs = {image_path};
  options.from.reset();
  options.start.reset();
  options.report.reset();
  options.log.reset();
  options.save_focus.reset();
  std::erase_if(options.focus.regions, [](const FocusRegion& region) {
    return !std::holds_alternative<EdgeFocus>(region);
  });
  return options;
}

}  // namespace likeness
