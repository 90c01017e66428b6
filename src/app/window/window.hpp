// window.hpp: the live view of a run. See docs/window.md.
#pragma once
#include <stop_token>

#include "formats/settings/options.hpp"

namespace likeness {

/// Throws Error if no display is available. Call it before loading any input.
void require_display();

/// Shows a run on the input in `options`, or an empty drop target if there is none. Returns when
/// the user closes the window, a configured limit is reached or `stop` is requested; every Job has
/// been finished by then. Call it on the main thread. Throws UsageError for multiple inputs, and
/// propagates errors from `require_display`, the first Job's constructor and `Job::finish`.
void watch(Options options, const std::stop_token& stop = {});

}  // namespace likeness
