#include <fmt/format.h>

#include "app/manual/manual.hpp"
#include "app/settings/help.hpp"

namespace likeness::syntax {
namespace {

std::string escape_cell(std::string_view text) {
  std::string escaped;
  for (const char character : text) {
    if (character == '|') escaped += '\\';
    escaped += character;
  }
  return escaped;
}

std::string format_tables() {
  std::string text;
  for (const Section& section : get_sections()) {
    text += fmt::format("\n### {} options\n\n| Flag | Meaning |\n|---|---|\n", section.title);
    for (const Setting& setting : section.settings) {
      text += fmt::format("| {} | {} |\n", escape_cell(format_flag_synopsis(setting)),
                          escape_cell(describe_setting(setting)));
    }
  }
  return text;
}

}  // namespace

std::string update_settings_tables(std::string_view page) {
  constexpr std::string_view start_marker =
      "<!-- Generated from src/formats/settings/table.cpp. -->\n";
  constexpr std::string_view end_marker = "\n<!-- End of the generated tables. -->";
  const std::size_t start = page.find(start_marker);
  const std::size_t end = page.find(end_marker, start);
  if (end == std::string_view::npos)
    throw Error("the settings page lacks the markers around its generated tables");
  return fmt::format("{}{}{}", page.substr(0, start + start_marker.size()), format_tables(),
                     page.substr(end));
}

}  // namespace likeness::syntax
