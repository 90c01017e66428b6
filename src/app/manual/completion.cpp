#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/manual/manual.hpp"
#include "app/settings/files.hpp"
#include "app/settings/help.hpp"

namespace likeness::syntax {
namespace {

/// The `case` branch that completes a flag's value.
std::string format_value_case(const Setting& setting) {
  std::vector<std::string> words(setting.choices.begin(), setting.choices.end());
  if (setting.name == "config") words = list_shipped_configs();
  const bool takes_file = setting.type == ValueType::path || setting.type == ValueType::paths ||
                          setting.value_name.contains("FILE") ||
                          setting.value_name.contains("MASK");
  return fmt::format("    {}--{}) words='{}' files={} ;;\n",
                     setting.short_flag == 0 ? "" : fmt::format("-{} | ", setting.short_flag),
                     setting.name, fmt::join(words, " "), takes_file ? "yes" : "no");
}

std::string format_flag_case(const Usage& usage) {
  std::string flags = "--help --help-all --version";
  for (const Setting* setting : get_all_settings()) {
    if (accepts_setting(usage.command, *setting)) flags += fmt::format(" --{}", setting->name);
  }
  return fmt::format("    {}) flags='{}' ;;\n", usage.subcommand.empty() ? "*" : usage.subcommand,
                     flags);
}

}  // namespace

std::string format_bash_completion() {
  std::string value_cases;
  for (const Setting* setting : get_all_settings()) {
    if (setting->type != ValueType::toggle) value_cases += format_value_case(*setting);
  }
  std::string flag_cases;
  std::string commands = "primitive";
  for (const Usage& usage : usages) {
    flag_cases.insert(
        0, format_flag_case(usage));  // The main command, which matches all, ends up last.
    if (!usage.subcommand.empty()) commands += fmt::format(" {}", usage.subcommand);
  }
  return fmt::format(R"(# shellcheck shell=bash
# Completion for likeness, generated from its table of settings.
_likeness() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} flag=${{COMP_WORDS[COMP_CWORD - 1]}}
  local flags words='' files=yes prefix=''
  # Bash makes three words of --flag=value.
  [[ $word == = ]] && word=''
  [[ $flag == = ]] && flag=${{COMP_WORDS[COMP_CWORD - 2]}}
  case ${{COMP_WORDS[1]}} in
    primitive) flags='' ;;
{}  esac
  case $flag in
{}    *)
      ((COMP_CWORD == 1)) && words='{}'
      [[ $word == -* ]] && words=$flags files=no
      ;;
  esac
  [[ $files == no && $word == *,* ]] && prefix=${{word%,*}}, word=${{word##*,}}
  mapfile -t COMPREPLY < <(
    compgen -P "$prefix" -W "$words" -- "$word"
    [[ $files == yes ]] && compgen -f -- "$word"
  )
}}
complete -o filenames -F _likeness likeness
)",
                     flag_cases, value_cases, commands);
}

}  // namespace likeness::syntax
