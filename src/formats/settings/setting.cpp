#include "formats/settings/setting.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/settings/table.hpp"

namespace likeness {
namespace syntax {

Setting::Setting(std::string_view names, std::string_view metavariable, unsigned trait_mask,
                 const Binding& field_binding, const ValueSchema& schema, std::string_view summary,
                 std::string_view long_help)
    : SettingInfo{schema, names[1] == ',' ? names.substr(2) : names,
                  names[1] == ',' ? names[0] : '\0', metavariable, summary},
      flag_names(names),
      binding(field_binding),
      traits(trait_mask),
      details(long_help) {
  if (!keyword.empty()) choices.insert(choices.begin(), keyword);
}

bool Setting::is_default(const Options& options) const { return binding.is_equal(options, {}); }

std::span<const Setting* const> get_all_settings() {
  static const std::vector<const Setting*> settings = [] {
    std::vector<const Setting*> rows;
    for (const Section& section : get_sections()) {
      for (const Setting& setting : section.settings) rows.push_back(&setting);
    }
    return rows;
  }();
  return settings;
}

const Setting* find_setting(std::string_view name) {
  const auto match = std::ranges::find(get_all_settings(), normalize_name(name), &Setting::name);
  return match == get_all_settings().end() ? nullptr : *match;
}

const Setting& get_setting(std::string_view name) {
  if (const Setting* setting = find_setting(name)) return *setting;
  throw UsageError(fmt::format("unknown setting {}{}", quote_for_message(name),
                               format_suggestion(find_nearest_setting(name, {"stage"}))));
}

std::string_view find_nearest_setting(std::string_view name,
                                      std::vector<std::string_view> candidates) {
  for (const Setting* setting : get_all_settings()) {
    if (name.size() == 1 && name.front() == setting->short_flag) return setting->name;
    candidates.push_back(setting->name);
  }
  return find_nearest_name(name, candidates);
}

}  // namespace syntax

const SettingInfo& get_setting_info(std::string_view name) { return syntax::get_setting(name); }

void apply_setting(Options& options, std::string_view name, std::string_view text,
                   const FileLoader& loader) {
  const syntax::Setting& setting = syntax::get_setting(name);
  syntax::with_error_location(std::string(setting.name), [&] {
    setting.binding.parse(options, {std::string(text)},
                          {setting, {&loader, {}}, options.parsed_files});
  });
  options.given.emplace(setting.name);
  options.inherited.erase(std::string(setting.name));
}

std::string format_setting(const Options& options, std::string_view name) {
  const syntax::Setting& setting = syntax::get_setting(name);
  return syntax::join_tokens(setting.binding.format(options, {setting, syntax::format_path}));
}

}  // namespace likeness
