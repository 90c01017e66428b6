#include "app/settings/ineffective_settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <string_view>

#include "engine/evolution/sizing.hpp"

namespace likeness::syntax {
namespace {

struct Rule {
  std::string_view setting_name;
  bool is_ineffective;
  std::string_view message;
};

std::vector<Rule> evaluate_output_rules(const Options& options) {
  using enum Format;
  const std::vector<Output> outputs = list_output_formats(options);
  if (outputs.empty()) return {};
  const auto has_format = [&](std::initializer_list<Format> candidates) {
    return std::ranges::any_of(outputs, [&](const Output& output) {
      return std::ranges::contains(candidates, output.format);
    });
  };
  const bool has_animation =
      has_format({gif, mp4, webm}) || std::ranges::any_of(outputs, &Output::is_frame_sequence) ||
      (has_format({webp, svg}) && options.exports.animate != Animation::none);
  // The window can also export snapshots.
  const bool has_image = options.watch || has_format({png, jpeg, webp, svg, gif, mp4, webm});
  constexpr std::string_view needs_animation =
      "has no effect: no output is animated (GIF, video, frames, or WebP or SVG with --animate)";
  return {
      {"format", options.format && !has_format({*options.format}),
       "has no effect: it applies only to an -o path without a known extension"},
      {"animate", !has_animation, "has no effect: no output is GIF, video, frames, WebP or SVG"},
      {"duration", !has_animation, needs_animation},
      {"fps", !has_animation, needs_animation},
      {"blur", !has_image, "does not blur JSON outputs, and there is no other"},
      {"output-size", !has_image, "does not scale JSON outputs, and there is no other"},
  };
}

std::vector<Rule> evaluate_search_rules(const Options& options, const SettingAssignments& flags) {
  const Settings& settings = options.settings;
  std::vector<ShapeKind> kinds;
  for (const Stage& stage : settings.stages) kinds.append_range(stage.kinds);
  // A placeholder selects its own kinds, and the window can change them.
  const bool has_fixed_kinds = !options.watch && (!options.max_bytes || options.was_given("shape"));
  const bool has_one_parent = engine::get_population_size(settings, {1, 1}, settings.device) < 2;
  const std::string_view needs_population =
      settings.population == 0
          ? "has no effect where the default population is 1, as on a CPU; set --population"
          : "has no effect: it needs a --population of at least 2";
  const auto is_translucent = [](Color color) { return color.a != 255; };
  return {
      {"vertices", has_fixed_kinds && !std::ranges::contains(kinds, ShapeKind::polygon),
       "has no effect: --shape does not include polygon"},
      {"stroke-width", !options.watch && std::ranges::all_of(kinds, is_filled),
       "has no effect: --shape includes neither line nor curve"},
      {"frozen", settings.stages.size() == 1, "has no effect: there is no later stage"},
      {"palette", std::ranges::any_of(settings.palette, is_translucent),
       "has translucent colours, whose alpha is ignored; set the opacity with --alpha"},
      {"shapes",
       find_assignment(flags, "shapes") != nullptr && !options.layers.empty() &&
           options.layers.back() != settings.shape_count(),
       "has no effect: --layers sets the shape counts"},
      {"effort", (settings.seconds || settings.generations) && !options.max_bytes,
       "has no effect: --time or --generations sets the run's length"},
      {"cross-rate", settings.rates.cross > 0 && has_one_parent, needs_population},
      {"selection", has_one_parent, needs_population},
      {"tournament-size", settings.selection != Selection::tournament,
       "has no effect: --selection is not tournament"},
      {"mutation-scale", settings.rates.mutate == 0, "has no effect: --mutate-rate is 0"},
      {"refine-steps", settings.rates.refine == 0 && !options.max_bytes,
       "has no effect: --refine-rate is 0"},
      {"skip-existing", options.watch, "has no effect with --watch"},
      {"shard", options.watch, "has no effect with --watch"},
  };
}

}  // namespace

std::vector<std::string> find_ineffective_settings(const Options& options,
                                                   const SettingAssignments& flags) {
  std::vector<Rule> rules = evaluate_output_rules(options);
  rules.append_range(evaluate_search_rules(options, flags));
  std::vector<std::string> warnings;
  for (const auto& [name, is_ineffective, message] : rules) {
    if (!is_ineffective || !options.was_given(name) || options.inherited.contains(name)) continue;
    if (name != "shapes" && get_setting(name).is_default(options)) continue;
    const bool is_flag = find_assignment(flags, name) != nullptr;
    warnings.push_back(fmt::format("{}{} {}", is_flag ? "--" : "the config key ", name, message));
  }
  return warnings;
}

}  // namespace likeness::syntax
