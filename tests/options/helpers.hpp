// helpers.hpp: constructs options from flags, configs and single settings.
#pragma once
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "app/settings/command_line.hpp"
#include "app/settings/files.hpp"
#include "formats/settings/setting.hpp"
#include "likeness/error.hpp"
#include "support/catch.hpp"
#include "support/temporary_directory.hpp"

namespace likeness::test {

inline const std::filesystem::path source_directory = LIKENESS_SOURCE_DIR;
inline const std::filesystem::path build_directory = LIKENESS_BINARY_DIR;

using Paths = std::vector<std::filesystem::path>;
using Kinds = std::vector<ShapeKind>;

inline CommandLine parse_arguments(const std::vector<std::string>& arguments) {
  return parse_command_line(arguments);
}

/// The options of a run on photo.jpg.
inline Options parse_flags(std::vector<std::string> flags) {
  flags.emplace_back("photo.jpg");
  return parse_arguments(flags).options;
}

inline Options parse_config_file(std::string_view text) {
  const TemporaryDirectory directory;
  return apply_config({}, directory.write("my.toml", text));
}

inline Options parse_setting(std::string_view name, std::string_view text) {
  Options options;
  apply_setting(options, name, text, get_file_loader());
  return options;
}

/// The message of the error that `function` throws, which must be an `Exception`.
template <class Exception = UsageError, class Function>
std::string get_error_message(Function function) {
  try {
    function();
  } catch (const Exception& error) {
    return error.what();
  }
  FAIL("no exception was thrown");
  return {};
}

}  // namespace likeness::test
