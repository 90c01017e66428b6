// log.hpp: messages for the user, on standard error by default.
#pragma once
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace likeness {

/// Writes to standard error. Errors are ignored, so that a closed terminal does not end the run.
void print_to_stderr(std::string_view text) noexcept;

/// "a.png, b.svg", with "-" spelled out.
[[nodiscard]] std::string join_paths(std::span<const std::filesystem::path> paths);

/// "1 shape" or "2 shapes".
[[nodiscard]] std::string format_count(int count, const std::string& noun);

/// Thread-safe if `log_callback` is.
class Log {
 public:
  /// Without `log_callback`, lines go to standard error.
  explicit Log(bool quiet, std::function<void(std::string_view)> log_callback = {});

  void note(std::string_view line) const;
  /// Ignores `quiet`.
  void warn(std::string_view line) const;

 private:
  bool quiet_;
  std::function<void(std::string_view)> log_callback_;
};

}  // namespace likeness
