// table.hpp: the table that declares every setting.
#pragma once
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "formats/settings/binding.hpp"
#include "formats/settings/setting.hpp"

namespace likeness::syntax {

enum Trait : std::uint8_t {
  common = 1,      ///< Listed by the short `--help`.
  for_render = 2,  ///< Accepted by that command.
  for_score = 4,
  recorded = 8,     ///< Written to a genome file.
  resumed = 16,     ///< Inherited from the genome file by `--from`.
  run_length = 32,  ///< A layer that sets one of these resets all that lower layers set.
  repeatable = 64,  ///< A repeated flag appends, as for ValueType::paths and ValueType::choices.
  inheritable = recorded | resumed,
};

struct Setting : SettingInfo {
  /// `names` is "shapes" or, with a short flag, "n,shapes".
  Setting(std::string_view names, std::string_view metavariable, unsigned trait_mask,
          const Binding& field_binding, const ValueSchema& schema, std::string_view summary,
          std::string_view long_help = {});

  std::string_view flag_names;  ///< The constructor's `names`.
  Binding binding;
  unsigned traits;
  std::string_view details;  ///< Sentences that follow `help` in the long help and the manuals.

  [[nodiscard]] bool has_trait(Trait trait) const { return (traits & trait) != 0; }
  [[nodiscard]] bool is_default(const Options& options) const;
};

struct Section {
  std::string_view title;
  std::vector<Setting> settings;
};

[[nodiscard]] std::span<const Section> get_sections();
/// In table order, which is also the order of application.
[[nodiscard]] std::span<const Setting* const> get_all_settings();

/// Ignores case, and accepts `_` for `-`. Null for an unknown name.
[[nodiscard]] const Setting* find_setting(std::string_view name);
/// As `find_setting`, but throws UsageError, with a suggestion, for an unknown name.
[[nodiscard]] const Setting& get_setting(std::string_view name);
/// `find_nearest_name` over the settings' names and `candidates`.
[[nodiscard]] std::string_view find_nearest_setting(std::string_view name,
                                                    std::vector<std::string_view> candidates);

}  // namespace likeness::syntax
