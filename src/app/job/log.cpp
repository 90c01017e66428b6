#include "app/job/log.hpp"

#include <cstdio>
#include <utility>

namespace likeness {

void print_to_stderr(std::string_view text) noexcept {
  std::fwrite(text.data(), 1, text.size(), stderr);
}

std::string join_paths(std::span<const std::filesystem::path> paths) {
  std::string text;
  for (const auto& path : paths) {
    if (!text.empty()) text += ", ";
    text += path == "-" ? "standard output" : path.string();
  }
  return text;
}

std::string format_count(int count, const std::string& noun) {
  return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

Log::Log(bool quiet, std::function<void(std::string_view)> log_callback)
    : quiet_(quiet), log_callback_(std::move(log_callback)) {
  if (!log_callback_)
    log_callback_ = [](std::string_view line) { print_to_stderr(std::string(line) + '\n'); };
}

void Log::note(std::string_view line) const {
  if (!quiet_) log_callback_(line);
}

void Log::warn(std::string_view line) const { log_callback_("likeness: " + std::string(line)); }

}  // namespace likeness
