// cxxopts can't parse this: it has no single-dash long flags, and here their order is significant.
#include "app/cli/primitive/primitive_flags.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "likeness/error.hpp"

namespace likeness {

const std::string_view primitive_usage = R"(Usage: primitive [OPTIONS] -i input -o output -n count

likeness, taking the flags of primitive:
  -i FILE   the image; - reads standard input
  -o FILE   .png, .jpg, .svg or .gif; - writes SVG to standard output (repeatable)
  -n N      steps; each -n starts a stage with the -m, -a and -rep before it
  -m MODE   0 mixed, 1 triangle, 2 rectangle, 3 ellipse, 4 circle, 5 rotated rectangle,
            6 curve, 7 rotated ellipse, 8 polygon (default 1)
  -a N      alpha; 0 fits it for each shape (default 128)
  -rep N    extra shapes for each step (default 0)
  -r PX     work at this size at most; 0 keeps the image's own (default 256)
  -s PX     the output's longer side (default 1024)
  -bg HEX   the background (default: fitted)
  -nth N    with %d in an output, write every Nth step (default 1)
  -j N      threads (default: all)
  -v, -vv   log each step to standard output, or to standard error with -o -
)";

namespace {

[[noreturn]] void throw_invalid_value(std::string_view name, std::string_view value) {
  throw UsageError(fmt::format("invalid value \"{}\" for flag -{}", value, name));
}

int parse_integer_flag(std::string_view name, const std::string& value) {
  char* end = nullptr;
  const long number = std::strtol(value.c_str(), &end, 0);  // Go too reads 0x80 and 0200.
  if (value.empty() || *end != '\0' || !std::in_range<int>(number))
    throw_invalid_value(name, value);
  return static_cast<int>(number);
}

bool parse_boolean_flag(std::string_view name, std::string_view value) {
  using Literals = std::set<std::string_view>;
  if (Literals{"1", "t", "T", "true", "True", "TRUE"}.contains(value)) return true;
  if (Literals{"0", "f", "F", "false", "False", "FALSE"}.contains(value)) return false;
  throw_invalid_value(name, value);
}

void apply_flag(PrimitiveFlags& flags, PrimitiveStage& stage, const std::string& name,
                const std::optional<std::string>& argument) {
  const auto get_value = [&]() -> const std::string& {
    if (!argument) throw UsageError("flag needs an argument: -" + name);
    return *argument;
  };
  const std::map<std::string_view, int*> integer_flags{
      {"n", &stage.step_count},       {"m", &stage.mode},        {"a", &stage.alpha},
      {"rep", &stage.repeat_count},   {"r", &flags.input_size},  {"s", &flags.output_size},
      {"nth", &flags.frame_interval}, {"j", &flags.thread_count}};
  if (integer_flags.contains(name)) {
    *integer_flags.at(name) = parse_integer_flag(name, get_value());
    if (name == "n") flags.stages.push_back(stage);
  } else if (name == "i") {
    flags.input = get_value();
  } else if (name == "o") {
    flags.outputs.push_back(get_value());
  } else if (name == "bg") {
    flags.background = get_value();
  } else {
    throw UsageError(fmt::format("flag provided but not defined: -{}\n{}", name, primitive_usage));
  }
}

}  // namespace

PrimitiveFlags parse_primitive_flags(std::span<const std::string> arguments) {
  PrimitiveFlags flags;
  PrimitiveStage stage;
  for (std::size_t i = 0; i < arguments.size() && !flags.help; ++i) {
    const std::string& token = arguments[i];
    if (token.size() < 2 || token[0] != '-' || token == "--") {
      flags.first_ignored_argument = token;
      break;
    }
    const std::size_t dash_count = token[1] == '-' ? 2 : 1;
    const std::size_t equals_offset = token.find('=');
    const std::string name = token.substr(0, equals_offset).substr(dash_count);
    std::optional<std::string> value;
    if (equals_offset != std::string::npos) value = token.substr(equals_offset + 1);

    if (name == "h" || name == "help") {
      flags.help = true;
    } else if (name == "v" || name == "vv") {
      flags.verbose |= parse_boolean_flag(name, value.value_or("true"));
    } else {
      if (!value && i + 1 < arguments.size()) value = arguments[++i];
      apply_flag(flags, stage, name, value);
    }
  }
  if (flags.stages.size() == 1) flags.stages = {stage};  // With one -n, order does not matter.
  return flags;
}

}  // namespace likeness
