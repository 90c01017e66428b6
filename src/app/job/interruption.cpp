#include "app/job/interruption.hpp"

#include <semaphore.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <mutex>
#include <thread>

#include "app/job/filename_lock.hpp"

namespace likeness {
namespace {

// `timeout` and shells send one signal twice in quick succession, which counts as one.
constexpr std::chrono::milliseconds debounce_interval{500};

std::atomic<int> caught_signal = 0;
sem_t signal_semaphore;
std::stop_source stop_source;

void handle_signal(int signal_number) {
  caught_signal = signal_number;
  sem_post(&signal_semaphore);
}

// Stop callbacks are not async-signal-safe, so this thread runs them.
void relay_signal(const std::stop_source& source) {
  while (sem_wait(&signal_semaphore) != 0) {
  }
  source.request_stop();
  std::this_thread::sleep_for(debounce_interval);
  std::signal(SIGINT, SIG_DFL);
}

}  // namespace

void catch_interruptions() {
  static std::once_flag install_flag;
  std::call_once(install_flag, [] {
    sem_init(&signal_semaphore, 0, 0);
    std::thread(relay_signal, stop_source).detach();
    std::signal(SIGINT, handle_signal);
    std::signal(SIGTERM, handle_signal);
    const bool is_hangup_ignored = std::signal(SIGHUP, SIG_IGN) == SIG_IGN;
    if (!is_hangup_ignored) std::signal(SIGHUP, handle_signal);
  });
}

std::stop_token get_interruption_token() { return stop_source.get_token(); }

void reraise_interruption() {
  if (const int signal_number = caught_signal) terminate_by_signal(signal_number);
}

void terminate_by_signal(int signal_number) {
  FilenameLock::release_all();
  std::signal(signal_number, SIG_DFL);
  std::raise(signal_number);
}

}  // namespace likeness
