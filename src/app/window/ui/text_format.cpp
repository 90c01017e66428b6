#include "app/window/ui/text_format.hpp"

#include <fmt/core.h>

#include "app/window/ui/session.hpp"

namespace likeness::window {

std::string format_compact(double value) {
  constexpr std::array<std::string_view, 5> units{"", " k", " M", " G", " T"};
  std::size_t unit = 0;
  for (; value >= 999.5 && unit + 1 < units.size(); ++unit) value /= 1000;
  const int decimals = int{value < 99.95} + int{value < 9.995};
  return fmt::format("{:.{}f}{}", value, decimals, units[unit]);
}

std::string format_duration(double seconds) {
  const auto total = static_cast<std::int64_t>(seconds);
  if (total < 3600) return fmt::format("{}:{:02}", total / 60, total % 60);
  return fmt::format("{}:{:02}:{:02}", total / 3600, total / 60 % 60, total % 60);
}

std::string format_title(const Session& session) {
  if (!session.has_image()) return "Drop a picture - likeness";
  const Snapshot& snapshot = *session.snapshot;
  const std::string_view state = snapshot.paused ? ", paused" : "";
  return fmt::format("{}: generation {}, {} shapes, RMSE {:.2f}{} - likeness",
                     snapshot.target->name, snapshot.progress.generation, session.get_shape_count(),
                     snapshot.progress.rmse, snapshot.finished ? ", finished" : state);
}

}  // namespace likeness::window
