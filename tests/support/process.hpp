// process.hpp: child processes, started without a shell.
#pragma once
#include <sys/types.h>

#include <chrono>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/temporary_directory.hpp"

namespace likeness::test {

/// Only detects hangs, so it is long enough for a loaded machine.
inline constexpr std::chrono::seconds default_timeout{300};

struct ProcessOptions {
  std::filesystem::path directory = {};  ///< The working directory. Empty: inherited.
  /// Overrides of the inherited environment. No value removes the variable.
  std::map<std::string, std::optional<std::string>> environment = {};
  std::string input = {};
  int out_descriptor = -1;  ///< If set, replaces standard output.
  int err_descriptor = -1;
};

struct ProcessResult {
  int status = 0;  ///< The exit status, or 128 plus the number of the signal that ended it.
  std::string out;
  std::string err;
};

/// A running program, found on PATH. It is killed if it outlives this object.
class Process {
 public:
  explicit Process(std::vector<std::string> arguments, const ProcessOptions& options = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  [[nodiscard]] pid_t get_pid() const { return pid_; }
  [[nodiscard]] bool is_running();
  void send_signal(int number);
  /// The output so far.
  [[nodiscard]] std::string read_stdout() const { return read_contents(stream_directory_ / "out"); }
  [[nodiscard]] std::string read_stderr() const { return read_contents(stream_directory_ / "err"); }
  /// Throws if the process is still running after `timeout`.
  ProcessResult wait(std::chrono::seconds timeout = default_timeout);

 private:
  TemporaryDirectory stream_directory_;  // Files, unlike pipes, never fill up and stall the child.
  pid_t pid_ = 0;
  std::optional<int> status_;
};

/// Runs a program and waits for it to exit.
ProcessResult run_process(std::vector<std::string> arguments, const ProcessOptions& options = {});

/// Polls until `condition` is true. Returns false on timeout.
[[nodiscard]] bool wait_until(const std::function<bool()>& condition,
                              std::chrono::seconds timeout = default_timeout);

}  // namespace likeness::test
