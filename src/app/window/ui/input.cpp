#include "app/window/ui/input.hpp"

#include <SDL.h>

#include "app/window/ui/actions.hpp"
#include "engine/core/owned.hpp"

namespace likeness::window {
namespace {

/// Digits and symbols come from text input, which is independent of the keyboard layout. Letters
/// and named keys come from key events, which are independent of Caps Lock.
bool is_symbol_key(std::string_view key) { return key.size() == 1 && SDL_isalpha(key[0]) == 0; }

struct EventDispatcher {
  const Display& display;
  Session& session;
  Pointer& pointer;
  std::vector<std::filesystem::path> dropped_files = {};

  void handle_key(const SDL_KeyboardEvent& event) const {
    const std::string key = SDL_GetKeyName(event.keysym.sym);
    const bool is_desktop_shortcut = (event.keysym.mod & (KMOD_ALT | KMOD_GUI)) != 0;
    if (!is_symbol_key(key) && !is_desktop_shortcut) press_key(session, key, event.repeat != 0);
  }

  /// Returns false for an event that changes nothing.
  bool handle_event(const SDL_Event& event) {
    switch (event.type) {
      case SDL_QUIT: session.is_closing = true; break;
      case SDL_KEYDOWN: handle_key(event.key); break;
      case SDL_TEXTINPUT:
        if (is_symbol_key(event.text.text)) press_key(session, event.text.text, false);
        break;
      case SDL_MOUSEMOTION: pointer.move(display.to_pixel(event.motion.x, event.motion.y)); break;
      case SDL_MOUSEBUTTONDOWN:
        pointer.move(display.to_pixel(event.button.x, event.button.y));
        pointer.press(event.button.button == SDL_BUTTON_LEFT);
        break;
      case SDL_MOUSEBUTTONUP: pointer.release(); break;
      case SDL_MOUSEWHEEL: pointer.turn_wheel(event.wheel.preciseY); break;
      case SDL_DROPFILE:
      case SDL_DROPTEXT: {
        const Owned<char, SDL_free> text(event.drop.file);
        if (event.type == SDL_DROPFILE) dropped_files.emplace_back(text.get());
        break;
      }
      case SDL_WINDOWEVENT:
        if (event.window.event == SDL_WINDOWEVENT_LEAVE) pointer.leave();
        break;
      default: return false;
    }
    return true;
  }
};

bool may_change_controls(const SDL_Event& event) {
  return event.type == SDL_KEYDOWN || event.type == SDL_TEXTINPUT ||
         event.type == SDL_MOUSEBUTTONUP;
}

int get_timeout_ms(Clock::time_point deadline) {
  const auto remaining = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
  return static_cast<int>(std::max<std::int64_t>(remaining.count(), 0));
}

}  // namespace

void wake_window() {
  SDL_Event event{};
  event.type = SDL_USEREVENT;
  SDL_PushEvent(&event);
}

bool process_input(std::optional<Clock::time_point> deadline, const Display& display,
                   Session& session, Pointer& pointer) {
  EventDispatcher dispatcher{display, session, pointer};
  bool had_input = false;
  SDL_Event event;
  if (SDL_WaitEventTimeout(&event, deadline ? get_timeout_ms(*deadline) : -1) == 0) return false;
  do {
    had_input |= dispatcher.handle_event(event);
  } while (!may_change_controls(event) &&
           SDL_PeepEvents(&event, 1, SDL_GETEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT) > 0);
  // Files that are dropped together arrive together.
  if (!dispatcher.dropped_files.empty()) session.open_files(std::move(dispatcher.dropped_files));
  return had_input;
}

}  // namespace likeness::window
