#include "app/window/window.hpp"

#include <atomic>

#include "app/job/log.hpp"
#include "app/window/draw/display.hpp"
#include "app/window/ui/input.hpp"
#include "app/window/ui/panels.hpp"
#include "app/window/ui/text_format.hpp"

namespace likeness {
namespace window {
namespace {

constexpr std::chrono::milliseconds frame_interval{16};
/// Statistics are redrawn at a lower rate than frames, so that they stay legible.
constexpr std::chrono::milliseconds statistics_interval{125};

/// The UI thread's event loop. It redraws only what changed, and blocks when idle.
class Window {
 public:
  explicit Window(RunController& controller) : worker_(controller, [this] { wake_event_loop(); }) {}

  void run_event_loop(const std::stop_token& stop) {
    const std::stop_callback on_stop(stop, [this] { wake_event_loop(); });
    update_frame();
    while (!session_.is_closing && !stop.stop_requested()) {
      if (process_input(get_next_frame_time(), display_, session_, pointer_)) {
        full_redraw_time_ = Clock::now();
        request_render();
        draw_frame({});  // Updates hit areas only: more input may precede the next frame.
      }
      const std::optional<Clock::time_point> deadline = get_next_frame_time();
      if (deadline && *deadline <= Clock::now()) update_frame();
    }
    worker_.close();
  }

 private:
  void wake_event_loop() {
    if (!has_update_.exchange(true)) wake_window();
  }

  void cancel_and_save() {
    const Log log(false);
    log.warn("the connection to the display was lost");
    try {
      worker_.cancel_and_save();
    } catch (const std::exception& failure) {
      log.warn(failure.what());
    }
  }

  [[nodiscard]] std::optional<Clock::time_point> get_next_frame_time() const {
    Clock::time_point deadline = full_redraw_time_;
    if (session_.notification) deadline = std::min(deadline, session_.notification_deadline);
    if (has_update_) deadline = {};
    if (deadline == Clock::time_point::max()) return std::nullopt;
    return std::max(deadline, frame_start_ + frame_interval);
  }

  void request_render() {
    if (session_.has_image()) renderer_.submit_request(session_.make_render_request());
  }

  void poll_worker(Clock::time_point now) {
    WorkerUpdate update = worker_.take_update();
    session_.is_closing |= update.has_ended;
    if (update.snapshot)
      full_redraw_time_ = std::min(full_redraw_time_, last_full_redraw_ + statistics_interval);
    if (session_.apply_update(std::move(update))) full_redraw_time_ = now;
    if (session_.notification && session_.notification_deadline <= now) {
      session_.notification.reset();
      full_redraw_time_ = now;
    }
  }

  bool poll_renderer(Clock::time_point now) {
    std::optional<RenderedView> rendered_view = renderer_.take_result();
    if (!rendered_view || rendered_view->request.target != session_.snapshot->target) return false;
    // The controls, hint and cursor depend on the view.
    if (!session_.rendered_view ||
        session_.rendered_view->request.view != rendered_view->request.view)
      full_redraw_time_ = now;
    session_.rendered_view = std::move(rendered_view);
    return true;
  }

  void update_frame() {
    const Clock::time_point now = Clock::now();
    // A fixed frame schedule compensates for late wake-ups.
    frame_start_ = now < frame_start_ + 2 * frame_interval ? frame_start_ + frame_interval : now;
    has_update_ = false;
    if (const Size size = display_.size(); size != frame_.size) {
      frame_ = Image(size);
      session_.layout = Layout(size, display_.get_density());
      full_redraw_time_ = now;
    }
    poll_worker(now);
    const bool has_new_view = poll_renderer(now);
    request_render();
    if (full_redraw_time_ <= now) {
      last_full_redraw_ = now;
      full_redraw_time_ = Clock::time_point::max();
      draw_frame(session_.layout.window);
      display_.set_cursor(pointer_.cursor());
      display_.set_title(format_title(session_));
    } else if (has_new_view) {
      draw_frame(session_.layout.backdrop);
    }
  }

  void draw_frame(Rect area) {
    fonts_.prepare(session_.layout.scale);
    pointer_.forget_controls();
    const Widgets ui{session_, pointer_, fonts_, Canvas(frame_).within(area)};
    draw_stage(ui);
    draw_bars(ui);
    draw_sidebar(ui);
    draw_messages(ui);
    display_.present_frame(frame_, area);
  }

  Fonts fonts_;
  Display display_{preferred_window_size, min_window_size};
  std::atomic<bool> has_update_ = true;
  WorkerThread worker_;
  DisconnectGuard disconnect_guard_{[this] { cancel_and_save(); }};
  RenderThread renderer_{[this] { wake_event_loop(); }};
  Session session_{worker_};
  Pointer pointer_;
  Image frame_;
  Clock::time_point frame_start_;
  Clock::time_point last_full_redraw_;
  Clock::time_point full_redraw_time_;  // When to redraw more than the image area.
};

}  // namespace
}  // namespace window

void require_display() { window::connect_to_display(); }

void watch(Options options, const std::stop_token& stop) {
  require_display();
  window::RunController controller(std::move(options));
  try {
    window::Window(controller).run_event_loop(stop);
  } catch (...) {
    controller.abort();
    controller.close();  // Saves the run despite the window's failure.
    throw;
  }
  controller.close();
}

}  // namespace likeness
