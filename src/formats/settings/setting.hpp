// setting.hpp: access to settings by name, for code that lists or edits them.
#pragma once
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "formats/settings/options.hpp"

namespace likeness {

enum class ValueType : std::uint8_t {
  toggle,
  integer,
  number,
  choice,   ///< One of `ValueSchema::choices`.
  choices,  ///< A comma-separated list of them.
  text,     ///< A syntax specific to the setting; `ValueSchema::choices` are its keywords.
  path,
  paths,
};

/// The values that a setting accepts.
struct ValueSchema {
  ValueType type = ValueType::text;
  double min = 0;  ///< The range of an integer or a number, and of the numbers in `alpha`.
  double max = 0;
  std::string_view keyword = {};               ///< Denotes an unset, empty or zero value.
  std::string_view unit = {};                  ///< An optional suffix of the number, such as "px".
  std::vector<std::string_view> choices = {};  ///< In a SettingInfo, `keyword` is the first.
};

struct SettingInfo : ValueSchema {
  std::string_view name;        ///< The flag without its dashes, and the config key.
  char short_flag = 0;          ///< 0 if there is none.
  std::string_view value_name;  ///< Such as "PX"; empty for a toggle.
  std::string_view help;        ///< One line.
};

/// Ignores case, and accepts `_` for `-`. Throws UsageError, with a suggestion, for an unknown
/// name.
[[nodiscard]] const SettingInfo& get_setting_info(std::string_view name);

/// Equivalent to `--name text`: a stage setting applies to every stage, and the setting is marked
/// as given. Throws UsageError for a bad name or value, and leaves `options` unchanged.
void apply_setting(Options& options, std::string_view name, std::string_view text,
                   const FileLoader& loader = {});

/// The current value as `apply_setting` accepts it, or "" if it is unset and has no keyword. For a
/// stage setting, the last stage's value.
[[nodiscard]] std::string format_setting(const Options& options, std::string_view name);

}  // namespace likeness
