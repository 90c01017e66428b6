#include "app/cli/console.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "app/job/log.hpp"

namespace likeness {
namespace {

constexpr std::chrono::milliseconds redraw_interval{100};
constexpr int bar_width = 16;
constexpr const char* erase_line_sequence = "\r\x1b[K";

bool can_redraw() {
  const char* terminal_type = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 &&
         (terminal_type == nullptr || std::string_view(terminal_type) != "dumb");
}

// A line that wraps can't be erased.
std::size_t get_column_count() {
  winsize size{};
  const bool is_known = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  return (is_known ? size.ws_col : 80) - 1;
}

std::string format_duration(double seconds) {
  const long total_seconds = std::lround(std::ceil(seconds));
  if (total_seconds < 60) return fmt::format("{} s", total_seconds);
  if (total_seconds < 3600)
    return fmt::format("{} min {} s", total_seconds / 60, total_seconds % 60);
  return fmt::format("{} h {} min", total_seconds / 3600, total_seconds / 60 % 60);
}

}  // namespace

Console::Console(bool quiet) : is_bar_enabled_(!quiet && can_redraw()) {}

std::function<void(std::string_view)> Console::make_log_callback() {
  return [this](std::string_view line) {
    const std::scoped_lock lock(mutex_);
    print_to_stderr(
        fmt::format("{}{}\n{}", bar_text_.empty() ? "" : erase_line_sequence, line, bar_text_));
  };
}

void Console::show_progress(std::optional<double> fraction,
                            const std::function<std::string()>& format_detail) {
  if (!is_bar_enabled_) return;
  const std::scoped_lock lock(mutex_);
  const auto now = Clock::now();
  if (now - last_draw_time_ < redraw_interval) return;
  bar_text_.clear();
  if (fraction) {
    const double clamped_fraction = std::clamp(*fraction, 0.0, 1.0);
    bar_text_ = fmt::format("[{:<{}}] {:3.0f}%  {}",
                            std::string(std::lround(clamped_fraction * bar_width), '#'), bar_width,
                            100 * clamped_fraction, format_remaining_time(clamped_fraction, now));
  }
  bar_text_ = (bar_text_ + format_detail()).substr(0, get_column_count());
  last_draw_time_ = now;
  print_to_stderr(erase_line_sequence + bar_text_);
}

std::string Console::format_remaining_time(double fraction, Clock::time_point now) {
  const bool is_next_layer = fraction < std::exchange(last_fraction_, fraction) / 2;
  if (!first_sample_ || is_next_layer) first_sample_ = {now, fraction};
  const double fraction_delta = fraction - first_sample_->fraction;
  if (fraction_delta <= 0) return "";
  const double elapsed_seconds = std::chrono::duration<double>(now - first_sample_->time).count();
  return format_duration(elapsed_seconds * (1 - fraction) / fraction_delta) + " left  ";
}

void Console::hide_progress() {
  const std::scoped_lock lock(mutex_);
  if (!bar_text_.empty()) print_to_stderr(erase_line_sequence);
  bar_text_.clear();
}

}  // namespace likeness
