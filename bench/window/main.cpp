// The window's frame rate, input latency and CPU cost, measured from another process under Xvfb.
//
//     window_bench IMAGE GENERATIONS [FLAGS FOR LIKENESS]
//
// Keep one core free for the window, with -j or a GPU. Each change to the screen counts as a frame.
// CPU times are also reported, because they are insensitive to other load on the machine.
#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <thread>

#include "window/window_process.hpp"

namespace likeness::test {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;
using Milliseconds = std::chrono::duration<double, std::milli>;
using Arguments = std::vector<std::string>;

constexpr auto trial_duration = 4s;
constexpr int key_press_count = 40;
constexpr int rate_trial_count = 3;

/// Drags the pointer across `drag_area` in a triangle wave, and prints the frame rate.
void report_drag(const char* name, const WindowProcess& program, Rect drag_area) {
  const Rect viewport = program.get_layout().stage.area;
  const Rect sample_area{viewport.x, viewport.y + viewport.height / 2, viewport.width, 16};
  program.desktop.move_pointer(window::denormalize_point(drag_area, 0.5, 0.5));
  program.desktop.set_button_state(1, true);
  const Clock::time_point start = Clock::now();
  const auto cpu_at_start = program.get_cpu_time();
  Image previous_frame;
  int frame_count = 0;
  for (Seconds elapsed{}; elapsed < trial_duration; elapsed = Clock::now() - start) {
    const double fraction = std::abs(std::remainder(elapsed.count() + 0.5, 2));
    program.desktop.move_pointer(window::denormalize_point(drag_area, 0.1 + 0.8 * fraction, 0.5));
    Image current_frame = program.desktop.capture_region(sample_area);
    frame_count += current_frame != previous_frame ? 1 : 0;
    previous_frame = std::move(current_frame);
    std::this_thread::sleep_for(3ms);
  }
  program.desktop.set_button_state(1, false);
  fmt::print("{:<26}{:7.1f} frames/s", name, frame_count / Seconds(trial_duration).count());
  // Unless the run is paused, the process's CPU time includes the engine's.
  if (program.get_status().paused && frame_count > 0) {
    fmt::print(", {:.1f} ms of CPU per frame",
               Milliseconds(program.get_cpu_time() - cpu_at_start).count() / frame_count);
  }
  fmt::print("\n");
}

/// Toggles the help overlay, which redraws the whole window: the slowest keyboard action.
void report_latency(const WindowProcess& program) {
  const auto capture_corner = [&] { return program.desktop.capture_region({1, 1, 1, 1}); };
  std::vector<double> latencies;
  for (int i = 0; i < key_press_count; ++i) {
    const Image before = capture_corner();
    const Clock::time_point start = Clock::now();
    program.desktop.press_key("question");
    while (capture_corner() == before) std::this_thread::sleep_for(500us);
    latencies.push_back(Milliseconds(Clock::now() - start).count());
    std::this_thread::sleep_for(37ms);
  }
  std::ranges::sort(latencies);
  fmt::print("{:<26}{:7.1f} ms, max {:.1f}\n", "input latency, evolving",
             latencies[latencies.size() / 2], latencies.back());
}

void report_idle_cpu(const WindowProcess& program) {
  std::this_thread::sleep_for(1s);
  const auto before = program.get_cpu_time();
  std::this_thread::sleep_for(trial_duration);
  fmt::print("{:<26}{:7.2f} % of a core\n", "paused",
             100 * Seconds(program.get_cpu_time() - before) / trial_duration);
}

void report_window(const TemporaryDirectory& directory, const Arguments& arguments) {
  WindowProcess program(directory.path(), arguments);
  program.wait_until("generation > 1", [&] { return program.get_status().generation > 1; });
  const window::Layout layout = program.get_layout();
  Rect left_pane = layout.stage.area;
  left_pane.width /= 2;

  report_latency(program);
  report_drag("scrubbing, evolving", program, layout.scrubber);
  for (const char* key : {"End", "plus", "plus", "plus", "plus"}) program.desktop.press_key(key);
  report_drag("panning, evolving", program, left_pane);
  program.pause_run();
  report_drag("panning, paused", program, left_pane);
  program.desktop.press_key("0");
  report_drag("scrubbing, paused", program, layout.scrubber);
  report_idle_cpu(program);
  program.close();
}

double get_children_cpu_seconds() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return Seconds(std::chrono::seconds(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                 std::chrono::microseconds(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec))
      .count();
}

struct RunTotals {
  double generations = 0;
  double seconds = 0;
  double cpu_seconds = 0;

  void add_run(const Arguments& arguments, const ProcessOptions& options) {
    const double before = get_children_cpu_seconds();
    const ProcessResult result = run_process(arguments, options);
    if (result.status != 0) throw std::runtime_error(result.err);
    const auto report = nlohmann::json::parse(result.out);
    generations += report.at("generations").get<double>();
    seconds += report.at("seconds").get<double>();
    cpu_seconds += get_children_cpu_seconds() - before;
  }
};

void print_overhead(const char* name, double watched, double unwatched) {
  fmt::print("{:<26}{:7.2f} watched, {:.2f} unwatched: {:+.1f} %\n", name, watched, unwatched,
             100 * (watched / unwatched - 1));
}

/// A generation limit, unlike a time limit, gives both runs identical work.
void report_generation_rates(const TemporaryDirectory& directory, Arguments arguments,
                             const char* generations) {
  const VirtualDesktop desktop({1440, 900});
  arguments.insert(arguments.begin(),
                   {LIKENESS_PROGRAM, "--generations", generations, "--report", "-"});
  Arguments watch_arguments = arguments;
  watch_arguments.emplace_back("--watch");
  RunTotals unwatched;
  RunTotals watched;
  for (int i = 0; i < rate_trial_count; ++i) {
    unwatched.add_run(arguments, desktop.make_process_options(directory.path()));
    watched.add_run(watch_arguments, desktop.make_process_options(directory.path()));
  }
  print_overhead("generations/s", watched.generations / watched.seconds,
                 unwatched.generations / unwatched.seconds);
  print_overhead("CPU seconds per run", watched.cpu_seconds / rate_trial_count,
                 unwatched.cpu_seconds / rate_trial_count);
}

}  // namespace
}  // namespace likeness::test

int main(int argc, char** argv) try {
  if (argc < 3)
    throw std::invalid_argument("usage: window_bench IMAGE GENERATIONS [FLAGS FOR LIKENESS]");
  // --instalments 1 skips the growth phase, which the window's automatic speed would throttle.
  std::vector<std::string> arguments{std::filesystem::absolute(argv[1]), "--instalments", "1"};
  arguments.insert(arguments.end(), argv + 3, argv + argc);
  const likeness::test::TemporaryDirectory directory;
  likeness::test::report_window(directory, arguments);
  likeness::test::report_generation_rates(directory, arguments, argv[2]);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
