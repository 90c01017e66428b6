// input.hpp: dispatches SDL events to the session and the pointer.
#pragma once
#include <chrono>
#include <optional>

#include "app/window/draw/display.hpp"
#include "app/window/ui/pointer.hpp"
#include "app/window/ui/session.hpp"

namespace likeness::window {

/// Unblocks `process_input`. Thread-safe.
void wake_window();

/// Blocks until an event, `wake_window` or `deadline`. Handles events up to the first key press or
/// click, after which the layout is stale. Returns whether any event was user input.
bool process_input(std::optional<Clock::time_point> deadline, const Display& display,
                   Session& session, Pointer& pointer);

}  // namespace likeness::window
