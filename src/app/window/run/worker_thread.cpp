#include "app/window/run/worker_thread.hpp"

#include <utility>

#include "likeness/error.hpp"

namespace likeness::window {

WorkerThread::WorkerThread(RunController& controller, std::function<void()> on_update)
    : controller_(controller), on_update_(std::move(on_update)), thread_([this] { run_loop(); }) {}

WorkerThread::~WorkerThread() {
  if (thread_.joinable()) controller_.abort();
  stop_thread();
}

void WorkerThread::send_command(RunCommand command) {
  const std::scoped_lock lock(mutex_);
  commands_.push_back(std::move(command));
  condition_.notify_one();
}

WorkerUpdate WorkerThread::take_update() {
  const std::scoped_lock lock(mutex_);
  update_.is_queue_empty = commands_.empty();
  return std::exchange(update_, {});
}

void WorkerThread::stop_thread() {
  if (!thread_.joinable()) return;
  {
    const std::scoped_lock lock(mutex_);
    is_closing_ = true;
    if (commands_.empty()) controller_.cancel();
    condition_.notify_one();
  }
  thread_.join();
}

void WorkerThread::close() {
  stop_thread();
  if (failure_) std::rethrow_exception(failure_);
}

void WorkerThread::cancel_and_save() {
  controller_.abort();
  call_controller(&RunController::close);
}

void WorkerThread::run_loop() {
  try {
    publish_snapshot();
    while (!call_controller(&RunController::is_done) && process_next_task()) {
    }
  } catch (...) {
    failure_ = std::current_exception();
  }
  {
    const std::scoped_lock lock(mutex_);
    update_.has_ended = true;
  }
  on_update_();
}

bool WorkerThread::process_next_task() {
  const std::optional<Clock::time_point> deadline =
      call_controller(&RunController::get_next_step_time);
  const bool must_wait = !deadline || *deadline > Clock::now();
  if (must_wait && is_snapshot_stale_) publish_snapshot();

  std::unique_lock lock(mutex_);
  const auto has_task = [this] { return is_closing_ || !commands_.empty(); };
  if (!deadline) {
    condition_.wait(lock, has_task);
  } else if (must_wait) {
    condition_.wait_until(lock, *deadline, has_task);
  }
  if (!commands_.empty()) {
    const RunCommand command = commands_.front();
    lock.unlock();
    call_controller([&](RunController& controller) { controller.execute_command(command); });
    publish_snapshot(true);
    return true;
  }
  if (is_closing_) return false;
  lock.unlock();

  call_controller(&RunController::step);
  is_snapshot_stale_ = true;
  lock.lock();
  const bool was_taken = !update_.snapshot;
  lock.unlock();
  if (was_taken) publish_snapshot();
  return true;
}

void WorkerThread::publish_snapshot(bool pop_command) {
  auto snapshot = std::make_shared<const Snapshot>(call_controller(&RunController::make_snapshot));
  std::vector<Notification> notifications = call_controller(&RunController::take_notifications);
  {
    const std::scoped_lock lock(mutex_);
    update_.snapshot.swap(snapshot);
    update_.notifications.append_range(notifications);
    if (pop_command) commands_.pop_front();
  }
  is_snapshot_stale_ = false;
  on_update_();
}

}  // namespace likeness::window
