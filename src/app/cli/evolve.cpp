#include "app/cli/evolve.hpp"

#include <fmt/core.h>

#include <chrono>
#include <future>
#include <thread>
#include <utility>

#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "app/job/interruption.hpp"
#include "app/job/log.hpp"

namespace likeness {

std::unique_ptr<Job> load_job(Options options, JobPolicy policy) {
  constexpr std::chrono::milliseconds poll_interval{100};
  std::packaged_task task([options = std::move(options), policy = std::move(policy)] {
    return std::make_unique<Job>(options, policy);
  });
  auto job = task.get_future();
  std::thread(std::move(task)).detach();
  // After a signal, loading gets one more full interval.
  for (bool interrupted = false; !interrupted;) {
    interrupted = get_interruption_token().stop_requested();
    if (job.wait_for(poll_interval) == std::future_status::ready) return job.get();
  }
  return nullptr;
}

Genome evolve_and_save(const Options& options, JobPolicy policy) {
  catch_interruptions();
  Console console(options.quiet);
  policy.log_callback = console.make_log_callback();
  const std::unique_ptr<Job> job = load_job(options, std::move(policy));
  if (!job) {
    Log(false).warn("interrupted while loading; no output was written");
    reraise_interruption();
  }
  while (job->step()) {
    const Progress& progress = job->get_evolution().progress();
    console.show_progress(progress.fraction, [&] {
      return fmt::format("RMSE {:.2f}  {} shapes  generation {}", progress.rmse, progress.shapes,
                         progress.generation);
    });
  }
  console.hide_progress();
  job->finish();
  return job->get_evolution().best();
}

int run_evolve_command(const Options& options) {
  evolve_and_save(options);
  return 0;
}

}  // namespace likeness
