#include "window_process.hpp"

#include <ctime>
#include <stdexcept>

#include "app/window/ui/actions.hpp"
#include "app/window/ui/sliders.hpp"

namespace likeness::test {
namespace {

std::vector<std::string> make_command_line(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {LIKENESS_PROGRAM, "--watch"});
  return arguments;
}

}  // namespace

WindowProcess::WindowProcess(const std::filesystem::path& directory,
                             std::vector<std::string> arguments, int density)
    : desktop({1440 * density, 900 * density}, 96 * density),
      process(make_command_line(std::move(arguments)), desktop.make_process_options(directory)),
      density_(density) {
  wait_until("the window opens", [this] {
    return desktop.find_window() && desktop.get_title().ends_with(" - likeness");
  });
}

WindowStatus WindowProcess::get_status() const {
  const std::string title = desktop.get_title();
  const std::size_t colon = title.rfind(':');
  if (colon == std::string::npos) return {};
  const auto get_text_after = [&](std::string_view marker) {
    return title.substr(title.find(marker, colon) + marker.size());
  };
  return {.input_name = title.substr(0, colon),
          .generation = std::stoi(get_text_after("generation ")),
          .shapes = std::stoi(get_text_after(", ")),
          .rmse = std::stod(get_text_after("RMSE ")),
          .paused = title.ends_with("paused - likeness"),
          .finished = title.ends_with("finished - likeness")};
}

std::chrono::nanoseconds WindowProcess::get_cpu_time() const {
  clockid_t clock{};
  timespec time{};
  if (clock_getcpuclockid(process.get_pid(), &clock) != 0 || clock_gettime(clock, &time) != 0) {
    throw std::runtime_error("the process has exited\n" + process.read_stderr());
  }
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

window::Layout WindowProcess::get_layout() const {
  return {desktop.get_window_size(), static_cast<float>(density_)};
}

void WindowProcess::wait_until(std::string_view description,
                               const std::function<bool()>& condition) {
  bool is_satisfied = false;
  if (test::wait_until([&] { return (is_satisfied = condition()) || !process.is_running(); }) &&
      is_satisfied)
    return;
  throw std::runtime_error("exited or timed out while waiting until " + std::string(description) +
                           "\n" + desktop.get_title() + "\n" + process.read_stderr());
}

void WindowProcess::wait_for_shapes(int count) {
  wait_until("there are " + std::to_string(count) + " shapes",
             [&] { return get_status().shapes == count; });
}

WindowStatus WindowProcess::pause_run() {
  desktop.press_key("space");
  wait_until("the run is paused", [this] { return get_status().paused; });
  return get_status();
}

void WindowProcess::click_button(std::string_view label) const {
  const auto actions = window::get_actions();
  const auto action = std::ranges::find(
      actions, label, [](const window::Action& candidate) { return candidate.button.label; });
  desktop.click(
      window::denormalize_point(get_layout().buttons.at(action - actions.begin()), 0.5, 0.5));
}

void WindowProcess::set_slider_value(std::string_view label, const std::string& value) const {
  const window::Slider& slider = window::find_slider(label);
  const Rect box = window::inset(get_layout().sliders.at(&slider - window::get_sliders().data()),
                                 7 * density_, 0);
  const double fraction =
      slider.get_position(value) / static_cast<double>(slider.tick_values.size() - 1);
  desktop.drag(window::denormalize_point(box, 0.5, 0.6),
               window::denormalize_point(box, fraction, 0.6));
}

ProcessResult WindowProcess::close() {
  desktop.close_window();
  return process.wait();
}

}  // namespace likeness::test
