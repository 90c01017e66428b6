// window_process.hpp: runs `likeness --watch` on a virtual desktop, and drives its controls.
#pragma once
#include <string_view>

#include "app/window/ui/layout.hpp"
#include "virtual_desktop.hpp"

namespace likeness::test {

/// Parsed from the window title.
struct WindowStatus {
  std::string input_name;
  int generation = 0;
  int shapes = 0;
  double rmse = 0;
  bool paused = false;
  bool finished = false;
};

/// The wait functions throw, with the process's stderr, on timeout or if the process exits.
class WindowProcess {
 public:
  /// Runs in `directory`, and returns once the first frame has been drawn.
  WindowProcess(const std::filesystem::path& directory, std::vector<std::string> arguments,
                int density = 1);

  [[nodiscard]] WindowStatus get_status() const;
  [[nodiscard]] std::chrono::nanoseconds get_cpu_time() const;
  [[nodiscard]] window::Layout get_layout() const;

  void wait_until(std::string_view description, const std::function<bool()>& condition);
  void wait_for_shapes(int count);
  /// Returns the status once paused.
  WindowStatus pause_run();

  void click_button(std::string_view label) const;
  /// Drags the slider to the tick `value`, and releases it.
  void set_slider_value(std::string_view label, const std::string& value) const;
  /// Closes the window, and waits for the program to end.
  ProcessResult close();

  VirtualDesktop desktop;
  Process process;

 private:
  int density_;
};

}  // namespace likeness::test
