// speed.hpp: rate limits for a run that is shown in the window.
#pragma once
#include <array>
#include <string_view>

#include "formats/settings/options.hpp"

namespace likeness::window {

struct Speed {
  std::string_view name;
  double interval = 0;          ///< Minimum seconds between generations.
  bool is_growth_only = false;  ///< Throttles only while shapes are being added.
};

inline constexpr Speed automatic_speed{"auto", 0, true};
inline constexpr std::array<Speed, 8> speeds{{{"1 /s", 1},
                                              {"2 /s", 1.0 / 2},
                                              {"5 /s", 1.0 / 5},
                                              {"10 /s", 1.0 / 10},
                                              {"25 /s", 1.0 / 25},
                                              {"60 /s", 1.0 / 60},
                                              automatic_speed,
                                              {"full"}}};

/// Whether `seconds`, `generations` or `until` is set.
[[nodiscard]] bool has_limit(const Options& options);

/// Raises `instalments` so that growth is visible, unless the run is reproducible from its seed:
/// `--watch` must not change that result.
[[nodiscard]] Options enable_gradual_growth(Options options);

/// Minimum seconds between the starts of consecutive generations.
[[nodiscard]] double get_step_interval(const Speed& speed, const Settings& settings,
                                       bool is_growing);

}  // namespace likeness::window
