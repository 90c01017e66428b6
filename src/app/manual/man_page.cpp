#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/manual/manual.hpp"
#include "app/settings/files.hpp"
#include "app/settings/help.hpp"

namespace likeness::syntax {
namespace {

/// One line of text, in which backquotes turn bold on and off.
std::string format_roff_line(std::string_view text) {
  std::string line = "\\&";  // Prevents a leading dot from starting a request.
  bool is_bold = false;
  for (const char character : text) {
    switch (character) {
      case '`':
        is_bold = !is_bold;
        line += is_bold ? "\\fB" : "\\fR";
        break;
      case '-': line += "\\-"; break;
      case '\'': line += "\\(aq"; break;
      case '\\': line += "\\e"; break;
      default: line += character;
    }
  }
  return line + '\n';
}

std::string format_entry(std::string_view term, std::string_view description) {
  return ".TP\n" + format_roff_line(term) + format_roff_line(description);
}

std::string format_accepted_flags(Command command) {
  std::vector<std::string> flags;
  for (const Setting* setting : get_all_settings()) {
    if (accepts_setting(command, *setting)) flags.push_back(fmt::format("`--{}`", setting->name));
  }
  if (command == Command::evolve || flags.empty()) return {};
  return fmt::format(" Takes {}.", fmt::join(flags, ", "));
}

std::string format_synopsis_section() {
  std::string text = ".SH SYNOPSIS\n";
  for (const Usage& usage : usages) {
    text += format_entry(fmt::format("`{}` {}", usage.format_name(), usage.arguments),
                         std::string(usage.summary) + format_accepted_flags(usage.command));
  }
  return text +
         format_entry(
             "`likeness primitive` ARGUMENTS",
             "Takes the command line of the program primitive, as does a link of that name.");
}

std::string format_options_section() {
  std::string text = ".SH OPTIONS\n";
  text += format_entry("`-h`, `--help`, `--help-all`", "List the common flags, or all of them.");
  text += format_entry("`--version`", "Print the version.");
  for (const Section& section : get_sections()) {
    text += fmt::format(".SS {} options\n", section.title);
    for (const Setting& setting : section.settings) {
      text += format_entry(format_flag_synopsis(setting), describe_setting(setting));
    }
  }
  return text;
}

}  // namespace

std::string format_flag_synopsis(const SettingInfo& setting) {
  return fmt::format("{}`--{}`{}{}",
                     setting.short_flag == 0 ? "" : fmt::format("`-{}`, ", setting.short_flag),
                     setting.name, setting.value_name.empty() ? "" : " ", setting.value_name);
}

std::string format_man_page() {
  std::string page = ".TH LIKENESS 1 \"\" \"likeness " LIKENESS_VERSION "\" \"User Commands\"\n";
  page += ".nh\n.ad l\n.SH NAME\nlikeness \\- evolve shapes to approximate an image\n";
  page += format_synopsis_section() + format_options_section();
  page += ".SH CONFIGS\n" +
          format_roff_line(
              "A config is a TOML file in which each flag is a key of the same name. Flags "
              "override it, and its paths are relative to it. Each `[[stage]]` table has its own "
              "`shapes`, and may have any other shape option.") +
          format_roff_line(fmt::format("These come with the program, and are used by name: `{}`.",
                                       fmt::join(list_shipped_configs(), "`, `")));
  page += ".SH EXAMPLES\n";
  for (const Example& example : examples) {
    page += format_entry(fmt::format("`likeness {}`", example.arguments), example.description);
  }
  return page + ".SH EXIT STATUS\n" +
         format_roff_line(
             "0 on success, 2 for a usage error, and 1 for any other failure. SIGINT, SIGTERM and "
             "SIGHUP end it, as usual, once the best result so far is saved.");
}

}  // namespace likeness::syntax
