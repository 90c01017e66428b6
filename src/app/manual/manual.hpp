// manual.hpp: the documents that are generated from the table of settings.
#pragma once
#include <string>
#include <string_view>

#include "formats/settings/setting.hpp"

namespace likeness::syntax {

/// Such as "`-n`, `--shapes` N".
[[nodiscard]] std::string format_flag_synopsis(const SettingInfo& setting);

[[nodiscard]] std::string format_man_page();
[[nodiscard]] std::string format_bash_completion();
/// The text of docs/settings.md, with the tables between its two markers regenerated.
[[nodiscard]] std::string update_settings_tables(std::string_view page);

}  // namespace likeness::syntax
