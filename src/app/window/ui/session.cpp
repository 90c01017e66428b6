#include "app/window/ui/session.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "app/job/log.hpp"
#include "formats/settings/setting.hpp"
#include "likeness/error.hpp"

namespace likeness::window {
namespace {

constexpr std::chrono::seconds notification_timeout{6};
constexpr std::chrono::seconds error_timeout{15};

}  // namespace

bool Session::apply_update(WorkerUpdate update) {
  for (Notification& message : update.notifications) show_notification(std::move(message));
  if (!update.snapshot) return !update.notifications.empty();
  const bool is_new_run = update.snapshot->target != snapshot->target;
  snapshot = std::move(update.snapshot);
  if (is_new_run) {
    if (update.notifications.empty()) notification.reset();
    viewport.fit_to_pane();
    max_visible_shapes_.reset();
    rendered_view.reset();
    pending_focus.reset();
  }
  const bool became_synchronized = update.is_queue_empty && !std::exchange(is_synchronized, true);
  if (update.is_queue_empty || is_new_run) {
    options = snapshot->options;
    paused = snapshot->paused;
    focus = snapshot->focus;
  }
  return is_new_run || became_synchronized || !update.notifications.empty() || paused ||
         !is_active();
}

void Session::show_notification(Notification message) {
  notification_deadline = Clock::now() + (message.is_error ? error_timeout : notification_timeout);
  notification = std::move(message);
}

int Session::get_shape_count() const {
  return has_image() ? static_cast<int>(snapshot->best->shapes.size()) : 0;
}

int Session::get_visible_shape_count() const {
  return std::min(max_visible_shapes_.value_or(get_shape_count()), get_shape_count());
}

Placement Session::get_placement(View pane_view, int pane_index) const {
  const Size image_size = snapshot->best->picture;
  return viewport.compute_placement(image_size,
                                    layout.stage.get_panes(pane_view, image_size).at(pane_index));
}

RenderRequest Session::make_render_request() const {
  return {.view = view,
          .target = snapshot->target,
          .best = snapshot->best,
          .gallery = view == View::population ? snapshot->gallery : nullptr,
          .shape_count = get_visible_shape_count(),
          .stage = layout.stage,
          .placement = get_placement(view),
          .scale = layout.scale};
}

void Session::set_view(View new_view) {
  view = new_view;
  worker_.send_command(
      std::bind_back(&RunController::set_population_visible, view == View::population));
}

void Session::zoom_view(double factor) {
  const Placement placement = get_placement(view);
  viewport.zoom(placement, factor, denormalize_point(placement.pane, 0.5, 0.5));
}

void Session::set_visible_shape_count(int count) {
  max_visible_shapes_ =
      count < get_shape_count() ? std::optional(std::max(count, 0)) : std::nullopt;
}

void Session::toggle_pause() {
  paused = !paused;
  send_command(&RunController::set_paused, paused);
}

void Session::step_once() {
  paused = true;
  send_command(&RunController::step_once);
}

void Session::export_now() {
  max_visible_shapes_.reset();  // The export contains all shapes, so show all of them.
  show_notification({"Exporting…"});
  send_command(&RunController::export_now);
}

void Session::save_settings() {
  show_notification({"Saving the settings…"});
  send_command(&RunController::save_settings);
}

void Session::open_files(std::vector<std::filesystem::path> files) {
  show_notification({files.empty() ? "Starting again…" : "Opening " + join_paths(files) + "…"});
  send_command(&RunController::open_files, std::move(files));
}

void Session::change_setting(std::string_view name, const std::string& value) {
  try {
    apply_setting(options, name, value);
    send_command(&RunController::change_setting, name, value);
  } catch (const Error& error) {
    show_notification({error.what(), true});
  }
}

std::string Session::get_slider_value(const Slider& slider) const {
  return slider.setting.empty() ? std::string(speed.name) : format_setting(options, slider.setting);
}

void Session::set_slider_value(const Slider& slider, const std::string& value) {
  if (value == get_slider_value(slider)) return;
  if (!slider.setting.empty()) return change_setting(slider.setting, value);
  speed = *std::ranges::find(speeds, value, &Speed::name);
  send_command(&RunController::set_speed, speed);
}

bool Session::is_kind_enabled(ShapeKind kind) const {
  return std::ranges::contains(options.settings.stages.back().kinds, kind);
}

void Session::toggle_kind(ShapeKind kind) {
  std::vector<std::string_view> names;
  for (const ShapeKind candidate : shape_kinds()) {
    if (is_kind_enabled(candidate) != (candidate == kind)) names.push_back(name_of(candidate));
  }
  if (names.empty()) return show_notification({"One kind must stay on: choose another first."});
  change_setting("shape", fmt::format("{}", fmt::join(names, ",")));
}

void Session::select_next_kind() {
  const std::span<const ShapeKind> kinds = shape_kinds();
  const auto current = std::ranges::find(kinds, options.settings.stages.back().kinds.back());
  change_setting("shape",
                 std::string(name_of(kinds[(current - kinds.begin() + 1) % kinds.size()])));
}

void Session::set_focus(WeightMap weights) {
  focus = std::make_shared<WeightMap>(weights);
  send_command(&RunController::set_focus, std::move(weights));
}

}  // namespace likeness::window
