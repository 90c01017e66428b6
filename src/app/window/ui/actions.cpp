#include "app/window/ui/actions.hpp"

#include <numbers>
#include <utility>

#include "app/window/ui/session.hpp"

namespace likeness::window {
namespace {

Action make_view_action(std::string_view key, View view, std::string_view label, int width,
                        std::string_view help) {
  return {.key = key,
          .help = help,
          .run = [view](Session& s) { s.set_view(view); },
          .button = {Group::views, label, width},
          .is_on = [view](const Session& s) { return s.view == view; }};
}

Action make_tool_action(std::string_view key, Tool tool, std::string_view label,
                        std::string_view help) {
  return {.key = key,
          .help = help,
          .run =
              [tool](Session& s) {
                s.tool = tool;
                if (s.view == View::population) s.set_view(View::side_by_side);
              },
          .button = {Group::tools, label, 58},
          .is_on = [tool](const Session& s) { return s.tool == tool; }};
}

Action make_zoom_action(std::string_view key, std::string_view label, std::string_view help,
                        std::function<void(Session&)> run) {
  return {.key = key,
          .help = help,
          .run = std::move(run),
          .button = {Group::zoom, label, 34},
          .can_run = [](const Session& s) { return s.has_image() && s.view != View::population; }};
}

Action make_step_action(std::string_view key, std::string_view label, int direction,
                        std::string_view help) {
  return {key, help, [=](Session& s) {
            const Slider& slider = find_slider(label);
            s.set_slider_value(slider,
                               slider.get_adjacent_value(s.get_slider_value(slider), direction));
          }};
}

/// Advances a slider by one tick, and wraps around at its maximum.
Action make_cycle_action(std::string_view key, std::string_view label, std::string_view help) {
  return {key, help, [label](Session& s) {
            const Slider& slider = find_slider(label);
            const std::string next = slider.get_adjacent_value(s.get_slider_value(slider), 1);
            s.set_slider_value(
                slider, next == s.get_slider_value(slider) ? slider.tick_values.front() : next);
          }};
}

Action make_scrub_action(std::string_view key, int delta, std::string_view help) {
  return {
      .key = key,
      .help = help,
      .run =
          [delta](Session& s) { s.set_visible_shape_count(s.get_visible_shape_count() + delta); },
      .repeats = true};
}

void clear_focus(Session& session) { session.set_focus({}); }

bool has_focus(const Session& session) {
  return session.is_active() && !session.focus->weights.empty();
}

bool can_undo(const Session& session) { return session.is_active() && session.snapshot->can_undo; }

void handle_escape(Session& session) {
  if (session.is_help_visible) {
    session.is_help_visible = false;
  } else if (session.tool != Tool::move) {
    session.tool = Tool::move;
  } else {
    session.is_closing = true;
  }
}

// clang-format off
std::vector<Action> make_view_actions() {
  using std::numbers::sqrt2;
  return {
      make_view_action("1", View::side_by_side, "Side by side", 100,
                       "Target and best side by side"),
      make_view_action("2", View::wipe, "Wipe", 56, "Wipe between target and best"),
      make_view_action("3", View::heat, "Error", 56, "Heat map of the error"),
      make_view_action("4", View::outlines, "Outlines", 76, "Outlines of the shapes"),
      make_view_action("5", View::population, "Population", 90, "The population and its ancestors"),
      make_zoom_action("-", "−", "Zoom out", [](Session& s) { s.zoom_view(1 / sqrt2); }),
      make_zoom_action("0", "Fit", "Fit the picture", [](Session& s) { s.viewport.fit_to_pane(); }),
      make_zoom_action("9", "1:1", "Show the export pixel for pixel", [](Session& s) {
        s.viewport.set_longer_side(s.snapshot->target->export_size.longer_side());
      }),
      make_zoom_action("+", "+", "Zoom in", [](Session& s) { s.zoom_view(sqrt2); }),
      make_scrub_action("Left", -1, "Show one shape fewer"),
      make_scrub_action("Right", 1, "Show one shape more"),
      make_scrub_action("Home", -limits::shapes, "Show no shapes"),
      make_scrub_action("End", limits::shapes, "Show all the shapes"),
  };
}

std::vector<Action> make_control_actions() {
  return {
      {"Space", "Pause or run", &Session::toggle_pause,
       {Group::transport, "Pause", 62, "Run"}, &Session::paused, &Session::is_active},
      {"N", "Evolve one generation", &Session::step_once,
       {Group::transport, "Step", 52}, {}, &Session::is_active},
      {"R", "Save, and start again", [](Session& s) { s.open_files({}); },
       {Group::transport, "Restart", 66}, {}, &Session::has_image},
      make_step_action("[", "Speed", -1, "Slower"),
      make_step_action("]", "Speed", 1, "Faster"),
      make_step_action("Down", "Shapes", -1, "Fewer shapes"),
      make_step_action("Up", "Shapes", 1, "More shapes"),
      {"K", "Next kind of shape", &Session::select_next_kind},
      make_cycle_action("A", "Alpha", "Next alpha"),
      make_cycle_action("P", "Population", "Next population size"),
      make_tool_action("M", Tool::move, "Move", "Drag to pan or wipe"),
      make_tool_action("F", Tool::focus, "Focus", "Paint where detail matters"),
      make_tool_action("D", Tool::erase, "Delete", "Click a shape to delete it"),
      {"X", "Clear the focus", clear_focus, {Group::edits, "Clear focus", 90}, {}, has_focus},
      {"Z", "Undo a deletion, while paused",
       [](Session& s) { s.send_command(&RunController::undo_deletion); },
       {Group::edits, "Undo", 54}, {}, can_undo},
  };
}

std::vector<Action> make_file_actions() {
  return {
      {"E", "Export the best now", &Session::export_now,
       {Group::files, "Export", 68}, {}, &Session::has_image},
      {"S", "Save the settings as a config", &Session::save_settings,
       {Group::files, "Save config", 100}},
      {"Q", "Save and close", [](Session& s) { s.is_closing = true; }},
      {"Escape", "Leave this list, a tool or the window", handle_escape},
      {"?", "List the keys", [](Session& s) { s.is_help_visible = !s.is_help_visible; },
       {Group::files, "?", 32}, &Session::is_help_visible},
  };
}
// clang-format on

}  // namespace

std::span<const Action> get_actions() {
  static const std::vector<Action> actions = [] {
    std::vector<Action> table = make_view_actions();
    for (const Action& action : make_control_actions()) {
      table.emplace_back(action).topic = Topic::control;
    }
    for (const Action& action : make_file_actions()) table.emplace_back(action).topic = Topic::file;
    return table;
  }();
  return actions;
}

void press_key(Session& session, std::string_view key, bool is_repeat) {
  if (key == "=") key = "+";  // They share a key on many keyboards.
  const auto action = std::ranges::find(get_actions(), key, &Action::key);
  if (action == get_actions().end() || (is_repeat && !action->repeats)) return;
  if (action->is_enabled(session)) action->run(session);
}

}  // namespace likeness::window
