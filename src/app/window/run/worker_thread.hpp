// worker_thread.hpp: runs the engine off the UI thread, so that neither blocks the other.
#pragma once
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

#include "app/window/run/run_controller.hpp"

namespace likeness::window {

struct WorkerUpdate {
  std::shared_ptr<const Snapshot> snapshot;  ///< Null if there is no newer one.
  std::vector<Notification> notifications;
  bool is_queue_empty = false;  ///< The snapshot reflects every command sent.
  bool has_ended = false;       ///< The thread has exited; call `close`.
};

class WorkerThread {
 public:
  /// Uses `controller` exclusively until `close`. `on_update` may be called on any thread.
  WorkerThread(RunController& controller, std::function<void()> on_update);
  WorkerThread(const WorkerThread&) = delete;
  WorkerThread& operator=(const WorkerThread&) = delete;
  /// Aborts the run unless `close` was called.
  ~WorkerThread();

  void send_command(RunCommand command);
  /// Generations publish no new snapshot until the previous one has been taken.
  [[nodiscard]] WorkerUpdate take_update();
  /// Executes the queued commands and joins the thread. Rethrows the thread's exception.
  void close();
  /// Aborts the run and saves it on the calling thread; safe inside `on_update`. Propagates errors
  /// from `RunController::close`.
  void cancel_and_save();

 private:
  /// The lock exists only for `cancel_and_save`.
  auto call_controller(const auto& function) {
    const std::scoped_lock lock(controller_mutex_);
    return std::invoke(function, controller_);
  }

  void stop_thread();
  void run_loop();
  bool process_next_task();
  void publish_snapshot(bool pop_command = false);

  RunController& controller_;
  std::mutex controller_mutex_;
  std::function<void()> on_update_;
  std::exception_ptr failure_;
  bool is_snapshot_stale_ = true;

  std::mutex mutex_;
  std::condition_variable condition_;
  std::deque<RunCommand> commands_;  // Popped only after the resulting snapshot is published.
  WorkerUpdate update_;
  bool is_closing_ = false;

  std::thread thread_;
};

}  // namespace likeness::window
