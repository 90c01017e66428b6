// actions.hpp: the table that defines the buttons, the key bindings and the help overlay.
#pragma once
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

namespace likeness::window {

struct Session;

/// The button row that contains an action.
enum class Group : std::uint8_t { none, views, files, transport, tools, edits, zoom };

/// An action's section in the help overlay.
enum class Topic : std::uint8_t { view, control, file };

struct Button {
  Group group = Group::none;
  std::string_view label = {};
  int width = 0;  ///< In layout units.
  std::string_view label_when_on = {};
};

struct Action {
  using Predicate = std::function<bool(const Session&)>;

  std::string_view key;  ///< SDL's name for it, or the character that it types.
  std::string_view help;
  std::function<void(Session&)> run;
  Button button = {};
  Predicate is_on = {};    ///< Unset: never.
  Predicate can_run = {};  ///< Unset: always.
  bool repeats = false;    ///< While its key is held.
  Topic topic = Topic::view;

  [[nodiscard]] bool is_enabled(const Session& session) const {
    return !can_run || can_run(session);
  }
};

[[nodiscard]] std::span<const Action> get_actions();

/// Runs the key's action, if it has one that can run.
void press_key(Session& session, std::string_view key, bool is_repeat);

}  // namespace likeness::window
