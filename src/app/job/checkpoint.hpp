// checkpoint.hpp: periodic writes of the best genome during a run.
#pragma once
#include <chrono>
#include <condition_variable>
#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <thread>

#include "app/job/log.hpp"

namespace likeness {

/// Writes `text` to a new file named like `preferred_path`, in the first writable of its own, the
/// current and the temporary directory. Returns the path, or nullopt if none is writable.
[[nodiscard]] std::optional<std::filesystem::path> write_to_fallback_directory(
    const std::filesystem::path& preferred_path, std::string_view text,
    const std::filesystem::path& permissions_source = {});

/// Writes on a background thread, so that generations and disk writes do not block each other. Not
/// thread-safe.
class Checkpoint {
 public:
  using Serializer = std::function<std::string()>;
  struct Location {
    std::filesystem::path path;
    bool can_overwrite = false;  ///< If false, an unused name is derived from `path`.
    std::filesystem::path permissions_source = {};  ///< See `OutputFile`.
  };

  Checkpoint(Location location, std::chrono::milliseconds interval, Log log);

  /// Replaces the pending `serialize`, which the background thread calls when a write is due.
  void submit(Serializer serialize);
  /// Joins the background thread. Returns the file last written, if any.
  std::optional<std::filesystem::path> stop();
  /// Stops, then writes `text` on this thread.
  void flush(const std::string& text);

 private:
  void run_write_loop(const std::stop_token& stop_token);
  void try_write(const Serializer& serialize);
  void write(const std::string& text);

  Location location_;
  std::chrono::milliseconds interval_;
  Log log_;
  std::optional<std::filesystem::path> written_path_;
  bool last_write_failed_ = false;

  std::mutex mutex_;
  std::condition_variable_any pending_changed_;
  Serializer pending_;  // Guarded by `mutex_`.
  std::jthread writer_thread_;
};

}  // namespace likeness
