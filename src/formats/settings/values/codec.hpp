// codec.hpp: conversion of a Value to each type of field, and of each type to text.
#pragma once
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "formats/settings/setting.hpp"
#include "formats/settings/values/text.hpp"
#include "formats/settings/values/value.hpp"

namespace likeness::syntax {

/// Resolves and reads the paths in one flag list, config or genome.
struct PathResolver {
  const FileLoader* loader = nullptr;    ///< Null where paths are not allowed, as in a genome.
  std::filesystem::path directory = {};  ///< The base of relative paths.

  [[nodiscard]] std::filesystem::path resolve_path(const Value& value) const;
  /// For a setting that accepts a path or an inline value: whether `value` is the former.
  [[nodiscard]] bool is_path(const Value& value) const;
};

[[nodiscard]] std::string load_file(const FileLoader& loader, const std::filesystem::path& path,
                                    std::size_t max_bytes);

struct ParseContext {
  const ValueSchema& schema;
  const PathResolver& resolver;
  std::vector<std::filesystem::path>& parsed_files;  ///< Each file that is read is appended.
};

/// If it is empty, paths are omitted from the output.
using PathFormatter = std::function<std::string(const std::filesystem::path&)>;
[[nodiscard]] inline std::string format_path(const std::filesystem::path& path) { return path; }

struct FormatContext {
  const ValueSchema& schema;
  const PathFormatter& path_formatter;
};

/// A formatted scalar, or the formatted elements of an array.
using Tokens = std::vector<std::string>;
[[nodiscard]] std::string join_tokens(const Tokens& tokens);

/// A palette's colours, or the number of colours to choose from the image.
struct PaletteChoice {
  std::vector<Color> colors;
  int size = 0;

  bool operator==(const PaletteChoice&) const = default;
};

[[nodiscard]] std::vector<std::string_view> list_format_names();
/// The names of the shape kinds, then "mix".
[[nodiscard]] std::vector<std::string_view> list_kind_choices();
/// Throws UsageError, with a suggestion, unless `text` names a kind.
[[nodiscard]] ShapeKind parse_kind(std::string_view text);

// One pair of overloads for each type of field. `decode_value` accepts whatever `encode_value`
// returns, and throws UsageError for an invalid value.
void decode_value(const Value& value, const ParseContext& context, bool& result);
Tokens encode_value(bool value, const FormatContext& context);
void decode_value(const Value& value, const ParseContext& context, int& result);
Tokens encode_value(int value, const FormatContext& context);
void decode_value(const Value& value, const ParseContext& context, std::uint64_t& result);
Tokens encode_value(std::uint64_t value, const FormatContext& context);
void decode_value(const Value& value, const ParseContext& context, float& result);
Tokens encode_value(float value, const FormatContext& context);
void decode_value(const Value& value, const ParseContext& context, double& result);
Tokens encode_value(double value, const FormatContext& context);
void decode_value(const Value& value, const ParseContext& context, Length& result);
Tokens encode_value(Length value, const FormatContext& context);
void decode_value(const Value& value, const ParseContext& context, AlphaRange& result);
Tokens encode_value(AlphaRange value, const FormatContext& context);
void decode_value(const Value& value, const ParseContext& context, Color& result);
Tokens encode_value(Color value, const FormatContext& context);
void decode_value(const Value& value, const ParseContext& context, Device& result);
Tokens encode_value(Device value, const FormatContext& context);
void decode_value(const Value& value, const ParseContext& context, Format& result);
Tokens encode_value(Format value, const FormatContext& context);
void decode_value(const Value& value, const ParseContext& context, Shard& result);
Tokens encode_value(Shard value, const FormatContext& context);
void decode_value(const Value& value, const ParseContext& context, std::vector<ShapeKind>& result);
Tokens encode_value(const std::vector<ShapeKind>& value, const FormatContext& context);
void decode_value(const Value& value, const ParseContext& context, std::vector<int>& result);
Tokens encode_value(const std::vector<int>& value, const FormatContext& context);
void decode_value(const Value& value, const ParseContext& context, std::filesystem::path& result);
Tokens encode_value(const std::filesystem::path& value, const FormatContext& context);
void decode_value(const Value& value, const ParseContext& context,
                  std::vector<std::filesystem::path>& result);
Tokens encode_value(const std::vector<std::filesystem::path>& value, const FormatContext& context);
void decode_value(const Value& value, const ParseContext& context, PaletteChoice& result);
Tokens encode_value(const PaletteChoice& value, const FormatContext& context);
void decode_value(const Value& value, const ParseContext& context,
                  std::vector<FocusRegion>& result);
Tokens encode_value(const std::vector<FocusRegion>& value, const FormatContext& context);
void decode_value(const Value& value, const ParseContext& context, Kernel& result);
Tokens encode_value(const Kernel& value, const FormatContext& context);

/// The schema's `choices` are the names of the enumerators, in order.
template <class Enum>
  requires std::is_enum_v<Enum>
void decode_value(const Value& value, const ParseContext& context, Enum& result) {
  result = static_cast<Enum>(parse_choice(value.to_string(), context.schema.choices));
}

template <class Enum>
  requires std::is_enum_v<Enum>
Tokens encode_value(Enum value, const FormatContext& context) {
  return {std::string(context.schema.choices[static_cast<std::size_t>(value)])};
}

template <class T>
void decode_value(const Value& value, const ParseContext& context, std::optional<T>& result) {
  decode_value(value, context, result.emplace());
}

template <class T>
Tokens encode_value(const std::optional<T>& value, const FormatContext& context) {
  return value ? encode_value(*value, context) : Tokens{};
}

/// `decode_value`, except that the schema's keyword denotes `T{}`.
template <class T>
T parse_value(const Value& value, const ParseContext& context) {
  T result{};
  if (!value.is_keyword(context.schema.keyword)) decode_value(value, context, result);
  return result;
}

template <class T>
Tokens format_value(const T& value, const FormatContext& context) {
  const std::string_view keyword = context.schema.keyword;
  if (!keyword.empty() && value == T{}) return {std::string(keyword)};
  return encode_value(value, context);
}

}  // namespace likeness::syntax
