#include "app/settings/help.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cxxopts.hpp>

namespace likeness::syntax {
namespace {

constexpr std::size_t help_width = 80;

std::string format_brief_help(const Setting& setting) {
  const std::string default_value = format_setting({}, setting.name);
  const bool shows_default = setting.type != ValueType::toggle && !default_value.empty() &&
                             default_value != "none" && default_value != "auto";
  return std::string(setting.help) + (shows_default ? " (default: " + default_value + ')' : "");
}

/// The flags of `command`, formatted by cxxopts: all in full, or the common ones in brief.
std::string format_flag_list(Command command, bool list_all) {
  cxxopts::Options parser("");
  parser.custom_help("").set_width(help_width);
  std::vector<std::string> groups;
  for (const Section& section : get_sections()) {
    const std::string group(list_all && command == Command::evolve ? section.title : "");
    if (groups.empty() || groups.back() != group) groups.push_back(group);
    for (const Setting& setting : section.settings) {
      const bool is_listed = command == Command::evolve ? list_all || setting.has_trait(common)
                                                        : setting.name != "input";
      if (!is_listed || !accepts_setting(command, setting)) continue;
      std::string help = list_all ? describe_setting(setting) : format_brief_help(setting);
      std::erase(help, '`');
      const auto value = setting.type == ValueType::toggle ? cxxopts::value<bool>()
                                                           : cxxopts::value<std::string>();
      parser.add_options(group)(std::string(setting.flag_names), help, value,
                                std::string(setting.value_name));
    }
  }
  std::string text = parser.help(groups, false);
  text.erase(0, text.find_first_not_of('\n'));
  return text;
}

}  // namespace

std::string describe_setting(const Setting& setting) {
  const std::string summary =
      fmt::format("{}.{}{}", setting.help, setting.details.empty() ? "" : " ", setting.details);
  const Options defaults;
  const std::string default_value =
      setting.type == ValueType::toggle ? "" : format_setting(defaults, setting.name);
  const std::string suffix =
      default_value.empty() ? "" : fmt::format(" Default: `{}`.", default_value);
  const bool has_range = setting.max > setting.min;
  const auto is_mentioned = [&](std::string_view choice) {
    return summary.contains(choice) || suffix.contains(choice);
  };
  if (!has_range && std::ranges::all_of(setting.choices, is_mentioned)) return summary + suffix;

  std::vector<std::string> values;
  if (has_range) values.push_back(fmt::format("{} to {}", setting.min, setting.max));
  for (const std::string_view choice : setting.choices)
    values.push_back(fmt::format("`{}`", choice));
  return fmt::format("{} Takes {}.{}", summary, fmt::join(values, ", "), suffix);
}

std::string format_help(const Usage& usage, bool list_all) {
  std::string text =
      fmt::format("{}\nUsage: {} {}\n", usage.summary, usage.format_name(), usage.arguments);
  if (usage.command != Command::evolve) return text + '\n' + format_flag_list(usage.command, true);

  text += "       likeness render|score|devices|primitive ...\n\n" +
          format_flag_list(usage.command, list_all);
  text += "\nExamples:\n";
  for (const Example& example : examples) {
    text += fmt::format("  likeness {:<44}# {}\n", example.arguments, example.description);
  }
  return text + (list_all ? "\nEach flag is also a config key. --version prints the version.\n"
                          : "\nlikeness --help-all lists every flag. Each is also a config key.\n");
}

}  // namespace likeness::syntax
