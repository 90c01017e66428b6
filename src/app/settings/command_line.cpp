#include "app/settings/command_line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cxxopts.hpp>

#include "app/settings/files.hpp"
#include "app/settings/help.hpp"
#include "app/settings/ineffective_settings.hpp"

namespace likeness {
namespace syntax {
namespace {

bool is_flag(std::string_view argument) { return argument.size() > 1 && argument[0] == '-'; }

/// cxxopts reports `-shapes` as `-s`, so the argument itself is looked up.
[[noreturn]] void throw_unknown_flag(const std::string& unmatched,
                                     std::span<const std::string> arguments) {
  const auto match = std::ranges::find_if(
      arguments, [&](const std::string& argument) { return argument.starts_with(unmatched); });
  const std::string_view full_argument = match == arguments.end() ? unmatched : *match;
  const std::string_view flag = full_argument.substr(0, full_argument.find('='));
  const std::string_view name = flag.substr(std::min(flag.find_first_not_of('-'), flag.size()));
  const std::string_view suggestion = find_nearest_setting(name, {"help", "help-all", "version"});
  throw UsageError(suggestion.empty() ? fmt::format("unknown flag {}; see likeness --help-all",
                                                    quote_for_message(flag))
                                      : fmt::format("unknown flag {}; did you mean --{}?",
                                                    quote_for_message(flag), suggestion));
}

cxxopts::ParseResult parse_flags(std::span<const std::string> arguments) {
  cxxopts::Options parser("likeness");
  parser.allow_unrecognised_options().add_options()("h,help", "")("help-all", "")("version", "");
  for (const Setting* setting : get_all_settings()) {
    // Values stay strings, because cxxopts would split a path at its commas.
    const auto string_value = cxxopts::value<std::string>();
    if (setting->type == ValueType::toggle) string_value->implicit_value("true");
    parser.add_options()(std::string(setting->flag_names), "", string_value);
  }

  std::vector<const char*> argv{"likeness"};
  for (const std::string& argument : arguments) argv.push_back(argument.c_str());
  try {
    cxxopts::ParseResult flags = parser.parse(static_cast<int>(argv.size()), argv.data());
    const auto unknown_flag = std::ranges::find_if(flags.unmatched(), is_flag);
    if (unknown_flag != flags.unmatched().end()) throw_unknown_flag(*unknown_flag, arguments);
    return flags;
  } catch (const cxxopts::exceptions::missing_argument&) {
    throw UsageError(arguments.back() + " needs a value");
  } catch (const cxxopts::exceptions::parsing& error) {
    throw UsageError(error.what());
  }
}

/// A repeated flag appends to a list, and otherwise replaces the previous value, with a warning.
void add_flag_value(SettingAssignments& assignments, std::vector<std::string>& warnings,
                    const Usage& usage, const Setting& setting, const std::string& value) {
  if (!accepts_setting(usage.command, setting)) {
    throw UsageError(setting.name == "input"
                         ? fmt::format("{} takes no arguments", usage.subcommand)
                         : fmt::format("{} takes no --{}", usage.subcommand, setting.name));
  }
  auto assignment = std::ranges::find(assignments, &setting, &SettingAssignment::setting);
  if (assignment == assignments.end()) {
    assignment = assignments.insert(
        assignment, {&setting, fmt::format("--{}", setting.name), {Value::Array()}});
  }
  auto& elements = std::get<Value::Array>(assignment->value.data);
  const std::string previous = elements.empty() ? "" : elements.back().to_string();
  const bool is_list = setting.type == ValueType::paths || setting.type == ValueType::choices ||
                       (setting.has_trait(repeatable) && normalize_name(value) != "none" &&
                        normalize_name(previous) != "none");
  if (!is_list && !elements.empty()) {
    if (previous != value) {
      warnings.push_back(fmt::format("--{0} {1} is overridden by the later --{0} {2}", setting.name,
                                     quote_for_message(previous), quote_for_message(value)));
    }
    elements.clear();
  }
  elements.push_back({value});
}

ConfigLayer make_flag_layer(const Usage& usage, const cxxopts::ParseResult& flags,
                            std::span<const std::string> trailing_arguments,
                            std::vector<std::string>& warnings) {
  SettingAssignments assignments;
  for (const cxxopts::KeyValue& flag : flags.arguments()) {
    // In `-o --quiet`, the value of -o is missing.
    if (flag.value().starts_with("--")) throw UsageError("--" + flag.key() + " needs a value");
    add_flag_value(assignments, warnings, usage, get_setting(flag.key()), flag.value());
  }
  const Setting& input = get_setting("input");
  for (const std::string& file : flags.unmatched()) {
    add_flag_value(assignments, warnings, usage, input, file);
  }
  for (const std::string& file : trailing_arguments)
    add_flag_value(assignments, warnings, usage, input, file);
  return {assignments, {}, {&get_file_loader()}};
}

void check_file_arguments(const Usage& usage, const Options& options) {
  const auto check_condition = [&](bool is_satisfied, std::string_view message) {
    if (!is_satisfied)
      throw UsageError(fmt::format("{}; see {} --help", message, usage.format_name()));
  };
  if (usage.command == Command::evolve) {
    check_condition(!options.inputs.empty() || options.watch, "no input image was given");
  } else if (usage.command == Command::render) {
    check_condition(options.inputs.size() == 1, "render takes one genome");
    check_condition(!options.outputs.empty(), "render needs an output, such as -o image.png");
  } else if (usage.command == Command::score) {
    check_condition(options.inputs.size() == 2, "score takes two images");
  }
}

/// A genome may be the only output, since `render` makes the SVG from it.
void check_byte_limit(const Options& options) {
  if (!options.max_bytes) return;
  const std::vector<Output> outputs = list_output_formats(options);
  if (std::ranges::contains(outputs, Format::svg, &Output::format)) return;
  for (const Output& output : outputs) {
    if (output.format == Format::genome) continue;
    throw UsageError(
        fmt::format("max-bytes is for SVG, and does not limit the size of {}; add an SVG output",
                    output.path.string()));
  }
}

const Usage& find_usage(std::span<const std::string> arguments) {
  if (arguments.empty()) return usages.front();
  const std::string& first = arguments.front();
  const auto* const match = std::ranges::find(usages, first, &Usage::subcommand);
  if (match != usages.end()) return *match;

  // Otherwise a mistyped command would be reported as a missing image.
  std::error_code error;
  if (first.find_first_of("-./") == std::string::npos && !std::filesystem::exists(first, error)) {
    throw UsageError(quote_for_message(first) +
                     " is not a file, a directory or a command; see likeness --help");
  }
  return usages.front();
}

}  // namespace
}  // namespace syntax

CommandLine parse_command_line(std::span<const std::string> arguments) {
  const syntax::Usage& usage = syntax::find_usage(arguments);
  if (!usage.subcommand.empty()) arguments = arguments.subspan(1);

  const auto separator = std::ranges::find(arguments, "--");
  const cxxopts::ParseResult flags = syntax::parse_flags({arguments.begin(), separator});
  const bool list_all = flags.count("help-all") > 0;
  if (list_all || flags.count("help") > 0)
    return {Command::help, {}, syntax::format_help(usage, list_all)};
  if (flags.count("version") > 0) return {Command::version, {}, {}};

  const std::span trailing_arguments(separator == arguments.end() ? separator : separator + 1,
                                     arguments.end());
  Options options;
  const syntax::ConfigLayer flag_layer =
      syntax::make_flag_layer(usage, flags, trailing_arguments, options.warnings);
  options = syntax::resolve_layers(std::move(options), flag_layer);
  syntax::check_file_arguments(usage, options);
  syntax::check_byte_limit(options);
  options.warnings.append_range(syntax::find_ineffective_settings(options, flag_layer.assignments));
  return {usage.command, std::move(options), {}};
}

}  // namespace likeness
