// session.hpp: the UI thread's state, and the commands that it sends to the worker thread.
#pragma once
#include <functional>
#include <optional>
#include <string>

#include "app/window/run/worker_thread.hpp"
#include "app/window/ui/layout.hpp"
#include "app/window/ui/sliders.hpp"
#include "app/window/view/render_thread.hpp"

namespace likeness::window {

enum class Tool : std::uint8_t { move, focus, erase };

/// Commands update this state optimistically; the worker's snapshot overwrites it later.
struct Session {
  /// A slider's value during a drag. It is sent to the run on release.
  struct SliderDrag {
    const Slider* slider = nullptr;
    std::string value;
  };

  explicit Session(WorkerThread& worker) : worker_(worker) {}

  /// Returns whether anything other than the statistics changed.
  bool apply_update(WorkerUpdate update);

  [[nodiscard]] bool has_image() const { return snapshot->best != nullptr; }
  [[nodiscard]] bool is_active() const { return has_image() && !snapshot->finished; }
  [[nodiscard]] int get_shape_count() const;
  [[nodiscard]] int get_visible_shape_count() const;
  /// A `count` of at least the shape count also shows shapes that are added later.
  void set_visible_shape_count(int count);
  void set_view(View new_view);
  // These three require `has_image()`.
  [[nodiscard]] Placement get_placement(View pane_view, int pane_index = 0) const;
  [[nodiscard]] RenderRequest make_render_request() const;
  void zoom_view(double factor);

  /// Queues a call of a RunController `method`, with copies of `arguments`.
  void send_command(auto method, auto... arguments) {
    is_synchronized = false;
    worker_.send_command(std::bind_back(method, std::move(arguments)...));
  }
  void toggle_pause();
  void step_once();
  void export_now();
  void save_settings();
  /// Empty `files` restart the run.
  void open_files(std::vector<std::filesystem::path> files);
  [[nodiscard]] std::string get_slider_value(const Slider& slider) const;
  void set_slider_value(const Slider& slider, const std::string& value);
  [[nodiscard]] bool is_kind_enabled(ShapeKind kind) const;
  void toggle_kind(ShapeKind kind);
  void select_next_kind();
  void set_focus(WeightMap weights);

  Layout layout;
  std::shared_ptr<const Snapshot> snapshot = std::make_shared<Snapshot>();
  std::optional<RenderedView> rendered_view;
  std::optional<Notification> notification;
  Clock::time_point notification_deadline;

  Options options;
  Speed speed = automatic_speed;
  bool paused = false;
  bool is_synchronized = true;  ///< The worker has executed every command.
  std::shared_ptr<const WeightMap> focus;
  std::optional<WeightMap> pending_focus;  ///< Set during a brush stroke.
  std::optional<SliderDrag> slider_drag;

  View view = View::side_by_side;
  Tool tool = Tool::move;
  Viewport viewport;
  float wipe_fraction = 0.5F;  ///< Of the visible width that shows the target.
  bool is_help_visible = false;
  bool is_closing = false;

 private:
  void show_notification(Notification message);
  void change_setting(std::string_view name, const std::string& value);

  WorkerThread& worker_;
  std::optional<int> max_visible_shapes_;
};

}  // namespace likeness::window
