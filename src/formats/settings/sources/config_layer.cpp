#include "formats/settings/sources/config_layer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace likeness::syntax {
namespace {

Options make_single_stage_options(const Stage& stage) {
  Options options;
  options.settings.stages = {stage};
  return options;
}

/// Applies layers, and tracks which assignment introduced a conflict.
class LayerMerger {
 public:
  explicit LayerMerger(Options options) : options_(std::move(options)) {}

  void add_layer(const ConfigLayer& layer) {
    reset_run_length(layer);
    std::vector<Stage>& stages = options_.settings.stages;
    if (!layer.stages.empty()) {
      stages.assign(layer.stages.size(), stages.size() == 1 ? Stage(stages.front()) : Stage{});
    }
    // Top-level keys are the stages' defaults, except that `shapes` is their total.
    for (const Setting* setting : get_all_settings()) {
      if (setting->name != "shapes") apply_top_level_key(layer, setting->name);
    }
    for (std::size_t i = 0; i < layer.stages.size(); ++i) {
      for (const SettingAssignment& assignment : layer.stages[i]) {
        Options stage_options = make_single_stage_options(stages[i]);
        apply_assignment(stage_options, assignment, layer);
        stages[i] = stage_options.settings.stages.front();
        record_assignment(assignment);
      }
    }
    apply_top_level_key(layer, "shapes");
  }

  Options take_options() && {
    if (!conflict_.empty()) throw UsageError(fmt::format("{}: {}", conflict_location_, conflict_));
    return std::move(options_);
  }

 private:
  static void apply_assignment(Options& options, const SettingAssignment& assignment,
                               const ConfigLayer& layer) {
    const Setting& setting = *assignment.setting;
    with_error_location(assignment.location, [&] {
      if (assignment.source) return setting.binding.copy(options, *assignment.source);
      setting.binding.parse(options, assignment.value,
                            {setting, layer.resolver, options.parsed_files});
    });
  }

  void apply_top_level_key(const ConfigLayer& layer, std::string_view name) {
    if (const SettingAssignment* assignment = find_assignment(layer.assignments, name)) {
      apply_assignment(options_, *assignment, layer);
      record_assignment(*assignment);
    }
  }

  void record_assignment(const SettingAssignment& assignment) {
    options_.given.emplace(assignment.setting->name);
    try {
      validate(options_);
      conflict_.clear();
    } catch (const UsageError& error) {
      if (conflict_ != error.what()) conflict_location_ = assignment.location;
      conflict_ = error.what();
    }
  }

  /// Otherwise a config's `generations` would truncate `--time`, and override `--effort`.
  void reset_run_length(const ConfigLayer& layer) {
    const auto sets_run_length = [](const SettingAssignment& assignment) {
      return assignment.setting->has_trait(run_length);
    };
    if (std::ranges::none_of(layer.assignments, sets_run_length)) return;
    for (const Setting* setting : get_all_settings()) {
      if (!setting->has_trait(run_length)) continue;
      setting->binding.copy(options_, {});
      options_.given.erase(std::string(setting->name));
    }
  }

  Options options_;
  std::string conflict_;
  std::string conflict_location_;
};

}  // namespace

const SettingAssignment* find_assignment(const SettingAssignments& assignments,
                                         std::string_view name) {
  for (const SettingAssignment& assignment : assignments) {
    if (assignment.setting->name == name) return &assignment;
  }
  return nullptr;
}

SettingAssignment& add_assignment(SettingAssignments& assignments, std::string_view name,
                                  const std::string& location) {
  const Setting* setting = with_error_location(location, [&] { return &get_setting(name); });
  std::string key_location = fmt::format("{}: {}", location, setting->name);
  if (find_assignment(assignments, setting->name) != nullptr) {
    throw UsageError(key_location + " is set twice");
  }
  return assignments.emplace_back(setting, std::move(key_location));
}

void add_stage(ConfigLayer& layer, SettingAssignments stage, const std::string& location) {
  for (const SettingAssignment& assignment : stage) {
    if (!assignment.setting->binding.per_stage) {
      throw UsageError(assignment.location +
                       " is not a stage setting; put it above the first stage");
    }
  }
  if (find_assignment(stage, "shapes") == nullptr) {
    throw UsageError(location + ": each stage needs its own count, such as 'shapes = 100'");
  }
  if (layer.stages.size() == limits::stages) {
    throw UsageError(fmt::format("{}: there can be at most {} stages", location, limits::stages));
  }
  layer.stages.push_back(std::move(stage));
}

Options apply_layers(Options options, std::span<const ConfigLayer> layers) {
  LayerMerger merger(std::move(options));
  for (const ConfigLayer& layer : layers) merger.add_layer(layer);
  return std::move(merger).take_options();
}

ConfigLayer make_config_layer(const Options& options,
                              bool (*predicate)(const Setting&, const Options&)) {
  const bool has_stages = options.settings.stages.size() > 1;
  const auto select_assignments = [&](const Options& values, bool is_stage) {
    const auto source = std::make_shared<const Options>(values);
    SettingAssignments assignments;
    for (const Setting* setting : get_all_settings()) {
      if (has_stages && setting->binding.per_stage != is_stage) continue;
      if (predicate(*setting, *source) || (is_stage && setting->name == "shapes")) {
        assignments.push_back({setting, std::string(setting->name), {}, source});
      }
    }
    return assignments;
  };

  ConfigLayer layer{select_assignments(options, false)};
  if (!has_stages) return layer;
  for (const Stage& stage : options.settings.stages) {
    layer.stages.push_back(select_assignments(make_single_stage_options(stage), true));
  }
  return layer;
}

Tokens Notation::format_pairs(const SettingAssignments& assignments) const {
  constexpr std::size_t max_exact_digits = 15;  // Readers may convert longer numbers to double.
  Tokens pairs;
  for (const SettingAssignment& assignment : assignments) {
    const Setting& setting = *assignment.setting;
    const bool is_path = setting.type == ValueType::path || setting.type == ValueType::paths;
    Tokens tokens = setting.binding.format(*assignment.source, {setting, path_formatter});
    if (tokens.empty()) continue;
    for (std::string& token : tokens) {
      const bool is_number = !is_path && token.size() <= max_exact_digits && parse_number(token);
      if (setting.type != ValueType::toggle && !is_number) token = quote_string(token);
    }
    pairs.push_back(fmt::format(
        fmt::runtime(pair_format), setting.name,
        tokens.size() == 1 ? tokens.front() : fmt::format("[{}]", fmt::join(tokens, ", "))));
  }
  return pairs;
}

}  // namespace likeness::syntax
