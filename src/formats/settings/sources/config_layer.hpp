// config_layer.hpp: the settings of one flag list, config or genome, independent of its notation.
#pragma once
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/settings/table.hpp"

namespace likeness::syntax {

struct SettingAssignment {
  const Setting* setting = nullptr;
  std::string location;  ///< For messages: "--alpha", or "my.toml, line 3: alpha".
  Value value = {};
  std::shared_ptr<const Options> source = {};  ///< If set, its field replaces `value`.
};

using SettingAssignments = std::vector<SettingAssignment>;

struct ConfigLayer {
  SettingAssignments assignments = {};
  std::vector<SettingAssignments> stages = {};  ///< If any, they replace those of lower layers.
  PathResolver resolver = {};
};

/// Null if the setting is not assigned.
[[nodiscard]] const SettingAssignment* find_assignment(const SettingAssignments& assignments,
                                                       std::string_view name);

/// Appends an assignment, whose value the caller sets. `location` is, for example, "my.toml, line
/// 3". Throws UsageError for an unknown or duplicate name.
SettingAssignment& add_assignment(SettingAssignments& assignments, std::string_view name,
                                  const std::string& location);

/// Throws UsageError if `stage` has no count, has a run-wide setting or exceeds `limits::stages`.
void add_stage(ConfigLayer& layer, SettingAssignments stage, const std::string& location);

/// Applies `layers` in order. Throws UsageError at the location of an invalid value, or of the
/// assignment that introduced a conflict which no later one resolved.
[[nodiscard]] Options apply_layers(Options options, std::span<const ConfigLayer> layers);

/// A layer that copies from `options` the settings for which `predicate` is true. For a stage
/// setting, `predicate` receives options that have only that stage.
[[nodiscard]] ConfigLayer make_config_layer(const Options& options,
                                            bool (*predicate)(const Setting&, const Options&));

/// The key-value pairs of assignments from `make_config_layer`, in TOML or JSON syntax.
struct Notation {
  std::string_view pair_format;  ///< A format string for the key and the value.
  std::string (*quote_string)(const std::string&);
  PathFormatter path_formatter = {};

  [[nodiscard]] Tokens format_pairs(const SettingAssignments& assignments) const;
};

}  // namespace likeness::syntax
