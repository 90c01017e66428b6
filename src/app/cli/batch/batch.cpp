#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <ranges>
#include <set>
#include <thread>
#include <utility>

#include "app/cli/batch/batch_list.hpp"
#include "app/cli/batch/shard.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "app/cli/evolve.hpp"
#include "app/io/input_file.hpp"
#include "app/io/output_file.hpp"
#include "app/job/interruption.hpp"
#include "app/job/log.hpp"
#include "app/job/preparation.hpp"
#include "app/media/export.hpp"
#include "engine/measure/cgroup.hpp"

namespace likeness {
namespace {

// Bounds memory: the total working area of concurrent jobs. A job that is too large for many to run
// at once has enough internal parallelism to use all cores.
constexpr std::size_t max_concurrent_pixels = 4UZ << 20;

Size get_max_working_size(const Options& options) {
  return get_working_size(options, {limits::working_size, limits::working_size});
}

std::size_t get_worker_count(const Options& options, std::size_t thread_count) {
  const Size size = get_max_working_size(options);
  // A GPU job keeps little on the host, and its stream needs the others' kernels to fill the
  // device.
  const std::size_t factor = options.settings.device.kind == Device::Kind::cuda ? 2 : 1;
  return std::clamp<std::size_t>(factor * max_concurrent_pixels / size.area(), 1, thread_count);
}

// Assigns the GPUs of a node to its ranks round-robin.
Device select_shard_device(const Options& options) {
  Device device = options.settings.device;
  const bool is_index_automatic = options.shard && options.shard->automatic && device.index == 0;
  if (is_index_automatic && get_local_rank() > 0 &&
      preferred_device(options.settings, get_max_working_size(options)).kind ==
          Device::Kind::cuda) {
    const std::vector<DeviceInfo> devices = list_devices();
    const std::size_t gpu_count = devices.size() - 1;
    if (gpu_count > 0) device.index = devices[1 + get_local_rank() % gpu_count].device.index;
  }
  return device;
}

class Batch {
 public:
  Batch(const Options& options, BatchList list)
      : list_(std::move(list)),
        job_options_(options),
        console_(options.quiet),
        log_(options.quiet, console_.make_log_callback()),
        thread_count_(options.settings.threads > 0 ? options.settings.threads
                                                   : get_default_thread_count()),
        worker_count_(get_worker_count(options, thread_count_)) {
    job_options_.inputs.clear();
    job_options_.quiet = true;
    job_options_.settings.device = select_shard_device(options);
    // Reports a missing GPU once, not once per image.
    if (job_options_.settings.device.kind == Device::Kind::cuda)
      log_device_once(job_options_.settings.device);
    if (list_.report_path) {
      check_writable(*list_.report_path);
      if (is_nonempty_file(*list_.report_path))
        previous_report_json_ = read_file(*list_.report_path, SIZE_MAX);
      job_options_.report.reset();
    }
  }

  int run() {
    const auto start_time = Clock::now();
    for (const std::string& error : list_.errors) log_.warn(error);
    if (!list_.skip_notice.empty()) log_.warn(list_.skip_notice);
    {
      std::vector<std::jthread> threads(std::min(worker_count_, list_.pending.size()));
      for (std::jthread& thread : threads) thread = std::jthread([this] { run_worker(); });
    }
    console_.hide_progress();
    log_summary(std::chrono::duration<double>(Clock::now() - start_time).count());
    write_report(job_options_.skip_existing || get_interruption_token().stop_requested());
    if (has_abandoned_load_) reraise_interruption();
    if (is_pipe_closed_) throw ClosedPipe("the output pipe was closed");
    if (failed_count_ > 0 && failed_count_ == usage_error_count_ && completed_count_ == 0)
      return exit_usage;
    return failed_count_ > 0 || !list_.errors.empty() ? exit_failure : 0;
  }

 private:
  using Clock = std::chrono::steady_clock;

  void run_worker() {
    for (std::size_t i = next_index_++; i < list_.pending.size(); i = next_index_++) {
      if (get_interruption_token().stop_requested()) return;
      try {
        run_job(i);
      } catch (const ClosedPipe&) {
        is_pipe_closed_ = true;
      } catch (const ExportCancelled& cancellation) {
        log_.warn(cancellation.what());
      } catch (const std::exception& error) {
        report_failure(list_.pending[i].image_path, error);
      }
      ++ended_count_;
    }
  }

  void run_job(std::size_t index) {
    const BatchEntry& entry = list_.pending[index];
    Options options = job_options_;
    options.inputs = {entry.image_path};
    // The last jobs get the threads that the finishing ones release.
    const std::size_t concurrent_count = std::min(worker_count_, list_.pending.size() - index);
    options.settings.threads =
        static_cast<int>((thread_count_ + concurrent_count - 1) / concurrent_count);

    const std::unique_ptr<Job> job =
        load_job(std::move(options), {.log_callback = console_.make_log_callback(),
                                      .relative_name = entry.relative_name,
                                      .is_batch_job = true});
    if (!job) {
      has_abandoned_load_ = true;
      return;
    }
    log_device_once(job->get_evolution().device().device);
    double previous_fraction = 0;
    while (job->step()) {
      const double fraction = job->get_evolution().progress().fraction.value_or(0);
      fraction_sum_ += fraction - std::exchange(previous_fraction, fraction);
      show_progress();
    }
    fraction_sum_ -= previous_fraction;
    job->finish();

    Report report = job->make_report();
    if (report.is_complete) {
      ++completed_count_;
      log_.note(fmt::format("{}: {}, saved {}", entry.image_path.string(), format_rmse(report),
                            join_paths(report.outputs)));
    }
    add_report_row(index, std::move(report));
  }

  // Writes the report periodically, so that a killed batch keeps the rows of its finished images.
  void add_report_row(std::size_t index, Report row) {
    constexpr std::chrono::seconds write_interval{10};
    if (!list_.report_path) return;
    const std::scoped_lock lock(report_mutex_);
    report_rows_.emplace(index, std::move(row));
    if (Clock::now() - report_time_ < write_interval || is_stream(*list_.report_path)) return;
    try {
      write_report(true);
    } catch (const Error& error) {
      log_.warn(error.what());  // Only the final write affects the exit status.
    }
    report_time_ = Clock::now();
  }

  void write_report(bool keep_previous_rows) const {
    if (!list_.report_path) return;
    const auto rows = report_rows_ | std::views::values | std::ranges::to<std::vector>();
    write_file(*list_.report_path,
               format_report_json(rows, keep_previous_rows ? previous_report_json_ : ""));
  }

  void log_device_once(Device device) {
    const std::scoped_lock lock(device_mutex_);
    if (!logged_devices_.insert(name_of(device)).second) return;
    // A job's own description of the CPU counts only its own threads.
    log_.note(format_device_message(job_options_.settings.device, describe(device)));
  }

  void show_progress() {
    const std::size_t image_count = list_.pending.size();
    console_.show_progress((ended_count_ + fraction_sum_) / static_cast<double>(image_count), [&] {
      return fmt::format("{} of {} images", ended_count_.load(), image_count);
    });
  }

  void report_failure(const std::filesystem::path& image_path, const std::exception& error) {
    ++failed_count_;
    const std::string message = error.what();
    const bool has_image_path = message.contains(image_path.string());
    // An error that is specific to one image is never a usage error of the batch.
    if (!has_image_path && dynamic_cast<const UsageError*>(&error) != nullptr) ++usage_error_count_;
    log_.warn(has_image_path ? message : image_path.string() + ": " + message);
  }

  void log_summary(double seconds) const {
    const auto image_count = static_cast<int>(list_.pending.size());
    std::string line =
        fmt::format("{} of {} done in {:.2f} s", completed_count_.load(), image_count, seconds);
    if (failed_count_ > 0) line += fmt::format(", {} failed", failed_count_.load());
    if (list_.up_to_date_count > 0)
      line += fmt::format(", {} already done", list_.up_to_date_count);
    if (completed_count_ + failed_count_ < image_count && !job_options_.outputs.empty())
      line += "; --skip-existing continues";
    log_.note(line);
  }

  const BatchList list_;
  Options job_options_;
  Console console_;
  const Log log_;
  const std::size_t thread_count_;
  const std::size_t worker_count_;

  std::atomic<std::size_t> next_index_ = 0;
  std::atomic<int> ended_count_ = 0;
  std::atomic<double> fraction_sum_ = 0;  // Over the running jobs.
  std::atomic<int> completed_count_ = 0;
  std::atomic<int> failed_count_ = 0;
  std::atomic<int> usage_error_count_ = 0;
  std::atomic<bool> is_pipe_closed_ = false;
  std::atomic<bool> has_abandoned_load_ = false;
  std::mutex report_mutex_;
  std::string previous_report_json_;
  std::map<std::size_t, Report> report_rows_;  // By index in `list_.pending`.
  Clock::time_point report_time_ = Clock::now();
  std::mutex device_mutex_;
  std::set<std::string> logged_devices_;
};

}  // namespace

int run_batch_command(const Options& options) {
  const ShardExitBarrier exit_barrier;
  Batch batch(options, list_batch(options));
  catch_interruptions();
  const int status = batch.run();
  if (status != 0) exit_barrier.wait_for_other_shards();
  return status;
}

}  // namespace likeness
