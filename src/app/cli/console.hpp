// console.hpp: standard error, with a progress bar on its last line if it is a terminal.
#pragma once
#include <chrono>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

namespace likeness {

/// Thread-safe.
class Console {
 public:
  explicit Console(bool quiet);
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() { hide_progress(); }

  /// Returns a callback that prints a line above the bar.
  [[nodiscard]] std::function<void(std::string_view)> make_log_callback();
  /// Redraws the bar and calls `format_detail`, at most once per `redraw_interval`. Without
  /// `fraction`, shows only the detail.
  void show_progress(std::optional<double> fraction,
                     const std::function<std::string()>& format_detail);
  void hide_progress();

 private:
  using Clock = std::chrono::steady_clock;

  struct ProgressSample {
    Clock::time_point time;
    double fraction;
  };

  [[nodiscard]] std::string format_remaining_time(double fraction, Clock::time_point now);

  const bool is_bar_enabled_;
  std::mutex mutex_;
  std::string bar_text_;
  Clock::time_point last_draw_time_ = Clock::now();
  std::optional<ProgressSample> first_sample_;  // Origin of the rate, which excludes loading.
  double last_fraction_ = 0;
};

}  // namespace likeness
