#include "app/job/checkpoint.hpp"

#include <utility>

#include "app/io/output_file.hpp"
#include "app/job/filename_lock.hpp"
#include "app/job/output_plan.hpp"

namespace likeness {

namespace fs = std::filesystem;

std::optional<fs::path> write_to_fallback_directory(const fs::path& preferred_path,
                                                    std::string_view text,
                                                    const fs::path& permissions_source) {
  std::error_code ignored;
  const fs::path name = preferred_path.filename();
  for (const fs::path& base_path :
       {preferred_path, name, fs::temp_directory_path(ignored) / name}) {
    try {
      const FilenameLock name_lock(
          [&](const std::string& suffix) { return std::vector{insert_suffix(base_path, suffix)}; });
      fs::path path = insert_suffix(base_path, name_lock.get_suffix());
      write_file(path, text, permissions_source);
      return path;
    } catch (const Error&) {
      continue;
    }
  }
  return std::nullopt;
}

Checkpoint::Checkpoint(Location location, std::chrono::milliseconds interval, Log log)
    : location_(std::move(location)),
      interval_(interval),
      log_(std::move(log)),
      writer_thread_([this](const std::stop_token& stop_token) { run_write_loop(stop_token); }) {}

void Checkpoint::submit(Serializer serialize) {
  const std::scoped_lock lock(mutex_);
  // A notification per generation would slow a run that has thousands per second.
  if (!std::exchange(pending_, std::move(serialize))) pending_changed_.notify_one();
}

std::optional<fs::path> Checkpoint::stop() {
  writer_thread_ = {};
  return written_path_;
}

void Checkpoint::flush(const std::string& text) {
  stop();
  try_write([&] { return text; });
}

void Checkpoint::run_write_loop(const std::stop_token& stop_token) {
  for (auto next_write_time = std::chrono::steady_clock::now() + interval_;;) {
    std::unique_lock lock(mutex_);
    pending_changed_.wait_until(lock, stop_token, next_write_time, [] { return false; });
    pending_changed_.wait(lock, stop_token, [&] { return pending_ != nullptr; });
    if (stop_token.stop_requested()) return;
    const auto serialize = std::exchange(pending_, nullptr);
    lock.unlock();
    next_write_time = std::chrono::steady_clock::now() + interval_;
    try_write(serialize);
  }
}

void Checkpoint::try_write(const Serializer& serialize) {
  try {
    write(serialize());
    last_write_failed_ = false;
  } catch (const std::exception& error) {
    if (!std::exchange(last_write_failed_, true))
      log_.warn("no checkpoint: " + std::string(error.what()));
  }
}

void Checkpoint::write(const std::string& text) {
  if (location_.can_overwrite) {
    try {
      write_file(location_.path, text, location_.permissions_source);
      if (!written_path_) log_.note("checkpoint: " + location_.path.string());
      written_path_ = location_.path;
      return;
    } catch (const Error& error) {
      if (!last_write_failed_) log_.warn(error.what());
    }
  }
  const auto fallback_path =
      write_to_fallback_directory(location_.path, text, location_.permissions_source);
  if (!fallback_path)
    throw Error("cannot write " + location_.path.string() +
                " to its own, the current or the temporary directory");
  if (location_.can_overwrite) log_.warn("the checkpoint has moved to " + fallback_path->string());
  if (!location_.can_overwrite) log_.note("checkpoint: " + fallback_path->string());
  location_ = {*fallback_path, true, location_.permissions_source};
  written_path_ = fallback_path;
}

}  // namespace likeness
