#include "app/window/run/speed.hpp"

#include <algorithm>

namespace likeness::window {
namespace {

constexpr int gradual_growth_steps = 64;
constexpr double max_growth_seconds = 4;
constexpr double max_growth_budget_fraction = 0.25;

}  // namespace

bool has_limit(const Options& options) {
  const Settings& settings = options.settings;
  return settings.seconds || settings.generations || settings.until;
}

Options enable_gradual_growth(Options options) {
  const bool is_reproducible = has_limit(options) && !options.settings.seconds;
  if (!is_reproducible && !options.was_given("instalments")) {
    options.settings.instalments = gradual_growth_steps;
  }
  return options;
}

double get_step_interval(const Speed& speed, const Settings& settings, bool is_growing) {
  if (!speed.is_growth_only || !is_growing) return speed.interval;
  const double seconds = settings.seconds ? std::min(max_growth_seconds,
                                                     *settings.seconds * max_growth_budget_fraction)
                                          : max_growth_seconds;
  return seconds / settings.instalments / static_cast<double>(settings.stages.size());
}

}  // namespace likeness::window
