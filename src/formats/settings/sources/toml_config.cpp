// toml_config.cpp: the TOML reader and writer.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "formats/settings/sources/sources.hpp"

namespace likeness {
namespace syntax {
namespace {

/// toml++ limits the nesting of brackets but not of dotted keys, which could overflow its stack.
constexpr std::ptrdiff_t max_dot_count = 10'000;

Value convert_toml_value(const toml::node& node) {
  if (const auto* text = node.as_string()) return {text->get()};
  if (const auto* boolean = node.as_boolean()) return {boolean->get()};
  if (const auto* real = node.as_floating_point()) return {real->get()};
  if (const auto* integer = node.as_integer()) {
    if (integer->flags() != toml::value_flags::format_as_hexadecimal) return {integer->get()};
    // A hex literal is a colour. Other lengths are ambiguous, as an integer has no leading zeros.
    if (node.source().end.column - node.source().begin.column !=
        std::string_view("0xrrggbb").size()) {
      throw UsageError(
          "a hex number must have six digits; put a colour in quotes, as in \"#00ff0080\"");
    }
    return {fmt::format("{:#08x}", integer->get())};
  }
  const toml::array* array = node.as_array();
  const auto is_array = [](const toml::node& element) { return element.is_array(); };
  if (array == nullptr ||
      (std::ranges::any_of(*array, is_array) && !std::ranges::all_of(*array, is_array))) {
    throw UsageError("expected a number, a boolean, a quoted string or an array of those");
  }
  Value::Array elements;
  for (const toml::node& element : *array) elements.push_back(convert_toml_value(element));
  return {std::move(elements)};
}

std::string format_location(const std::string& file_name, const toml::source_region& source) {
  return fmt::format("{}, line {}", file_name, source.begin.line);
}

toml::table parse_root_table(std::string_view text, const std::string& file_name) {
  const auto lines = with_error_location(file_name, [&] { return split_lines(text); });
  if (std::ranges::count(text, '.') > max_dot_count) {
    throw UsageError(fmt::format("{}: too long or too deeply nested, with over {} dots", file_name,
                                 max_dot_count));
  }
  try {
    return toml::parse(fmt::format("{}\n", fmt::join(lines, "\n")));
  } catch (const toml::parse_error& error) {
    const std::size_t index = error.source().begin.line - 1;
    const std::string_view line = index < lines.size() ? trim(lines[index]) : "";
    const bool lacks_quotes = line.contains('=') && line.find_first_of("\"'[") == line.npos &&
                              !error.description().contains("redefine");
    throw UsageError(
        fmt::format("{}: {} is not valid TOML{} ({})", format_location(file_name, error.source()),
                    quote_for_message(line), lacks_quotes ? "; a string needs quotes" : "",
                    error.description()));
  }
}

void add_toml_key(SettingAssignments& assignments, const toml::key& key, const toml::node& node,
                  const std::string& file_name) {
  // The name is checked before the value, so that a misspelt `[[stages]]` gets a suggestion.
  SettingAssignment& assignment =
      add_assignment(assignments, key.str(), format_location(file_name, key.source()));
  assignment.value =
      with_error_location(assignment.location, [&] { return convert_toml_value(node); });
  // The decimal digits of 255 or 16777215 would be parsed as #rgb or #rrggbbaa.
  if (assignment.setting->name == "background" && node.is_number()) {
    const std::string text = assignment.value.to_string();
    if (node.is_integer() && (text.size() == 6 || text.starts_with("0x"))) return;
    throw UsageError(assignment.location + ": put a colour in quotes, as in \"#ff8800\"");
  }
}

std::string quote_toml_string(const std::string& text) {
  std::ostringstream stream;
  stream << toml::toml_formatter(toml::value<std::string>(text),
                                 toml::format_flags::allow_unicode_strings);
  return stream.str();
}

}  // namespace

ConfigLayer parse_toml(std::string_view text, const std::string& file_name,
                       const PathResolver& resolver) {
  ConfigLayer layer{.resolver = resolver};
  const toml::table root = parse_root_table(text, file_name);
  for (const auto& [key, node] : root) {
    if (normalize_name(key.str()) != "stage") {
      add_toml_key(layer.assignments, key, node, file_name);
      continue;
    }
    if (!node.is_array_of_tables() || !layer.stages.empty()) {
      throw UsageError(format_location(file_name, node.source()) +
                       ": 'stage' must be one array of tables, written [[stage]]");
    }
    for (const toml::node& table : *node.as_array()) {
      SettingAssignments stage;
      for (const auto& [name, value] : *table.as_table())
        add_toml_key(stage, name, value, file_name);
      add_stage(layer, std::move(stage), format_location(file_name, table.source()));
    }
  }
  return layer;
}

std::string format_toml(const Options& options, const PathFormatter& path_formatter) {
  const ConfigLayer layer =
      make_config_layer(options, [](const Setting& setting, const Options& source) {
        return source.was_given(setting.name) || !setting.is_default(source);
      });
  const Notation notation{"{} = {}\n", quote_toml_string, path_formatter};
  std::string text =
      fmt::format("# Settings for likeness. Use them with: likeness --config THIS_FILE\n{}",
                  fmt::join(notation.format_pairs(layer.assignments), ""));
  for (const SettingAssignments& stage : layer.stages) {
    text += fmt::format("\n[[stage]]\n{}", fmt::join(notation.format_pairs(stage), ""));
  }
  return text;
}

}  // namespace syntax

std::string format_config(const Config& config) {
  Options options;
  static_cast<Config&>(options) = config;
  return syntax::format_toml(options, syntax::format_path);
}

}  // namespace likeness
