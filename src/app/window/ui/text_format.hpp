// text_format.hpp: formats statistics and the window title.
#pragma once
#include <string>

namespace likeness::window {

struct Session;

/// Three significant digits: "7.50", "12.3 k", "4.00 G".
[[nodiscard]] std::string format_compact(double value);
/// "0:07", "12:34" or "1:02:03".
[[nodiscard]] std::string format_duration(double seconds);
/// Task bars and screen readers get the run's state from the title.
[[nodiscard]] std::string format_title(const Session& session);

}  // namespace likeness::window
