// codec.cpp: the codecs of values that are never paths.
#include "formats/settings/values/codec.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <iterator>
#include <limits>

#include "engine/core/color.hpp"
#include "formats/settings/values/color_text.hpp"

namespace likeness::syntax {
namespace {

template <class Enum>
std::vector<std::string_view> list_names(std::span<const Enum> values) {
  std::vector<std::string_view> names;
  for (const Enum value : values) names.push_back(name_of(value));
  return names;
}

/// Sorts and deduplicates, so that the order of a list cannot affect the result.
template <class T>
void normalize_set(std::vector<T>& values) {
  if (values.empty()) throw UsageError("the list is empty");
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

[[noreturn]] void throw_invalid_value(const Value& value, std::string_view expected) {
  throw UsageError(fmt::format("{} is not {}", quote_for_message(value.to_string()), expected));
}

}  // namespace

std::string join_tokens(const Tokens& tokens) { return fmt::to_string(fmt::join(tokens, ",")); }

std::vector<std::string_view> list_format_names() { return list_names(get_formats()); }

std::vector<std::string_view> list_kind_choices() {
  std::vector<std::string_view> choices = list_names(shape_kinds());
  choices.emplace_back("mix");
  return choices;
}

ShapeKind parse_kind(std::string_view text) {
  static const std::vector<std::string_view> names = list_names(shape_kinds());
  return shape_kinds()[parse_choice(text, names)];
}

void decode_value(const Value& value, const ParseContext&, bool& result) {
  constexpr std::array<std::string_view, 8> names{"false", "true", "no", "yes",
                                                  "off",   "on",   "0",  "1"};
  const auto* boolean = std::get_if<bool>(&value.data);
  result = boolean != nullptr ? *boolean : parse_choice(value.to_string(), names) % 2 == 1;
}

void decode_value(const Value& value, const ParseContext& context, int& result) {
  const ValueSchema& schema = context.schema;
  result =
      parse_integer(value, static_cast<int>(schema.min), static_cast<int>(schema.max), schema.unit);
}

void decode_value(const Value& value, const ParseContext&, std::uint64_t& result) {
  // A double represents "7.0", but not every 64-bit integer.
  const auto* scalar = &value.unwrap_singleton().data;
  if (const auto* integer = std::get_if<std::int64_t>(scalar); integer && *integer >= 0) {
    result = static_cast<std::uint64_t>(*integer);
    return;
  }
  if (const auto* string = std::get_if<std::string>(scalar)) {
    const std::string_view text = trim(*string);
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), result);
    if (error == std::errc{} && end == text.data() + text.size()) return;
  }
  const double number = value.to_number().value_or(-1);
  if (number < 0 || number > 0x1p53 || number != std::floor(number)) {
    throw_invalid_value(
        value, fmt::format("an integer from 0 to {}", std::numeric_limits<std::uint64_t>::max()));
  }
  result = static_cast<std::uint64_t>(number);
}

void decode_value(const Value& value, const ParseContext& context, double& result) {
  const ValueSchema& schema = context.schema;
  result = value.to_number(schema.unit).value_or(NAN);
  if (result >= schema.min && result <= schema.max) return;
  throw_invalid_value(value, fmt::format("a number from {} to {}", schema.min, schema.max));
}

void decode_value(const Value& value, const ParseContext& context, float& result) {
  result = static_cast<float>(parse_value<double>(value, context));
}

void decode_value(const Value& value, const ParseContext&, Length& result) {
  constexpr double max_percent = 1000;
  const std::optional<double> pixels = value.to_number("px");
  const double number = pixels ? *pixels : value.to_number("%").value_or(NAN);
  if (std::isnan(number) || number < 0 || number > (pixels ? limits::coordinate : max_percent)) {
    throw_invalid_value(value, fmt::format("a length from 0 to {} pixels, or from 0% to {}%",
                                           limits::coordinate, max_percent));
  }
  result = {static_cast<float>(number), !pixels};
}

void decode_value(const Value& value, const ParseContext& context, AlphaRange& result) {
  Value::Array bounds(value.get_elements().begin(), value.get_elements().end());
  if (const auto* text = std::get_if<std::string>(&value.unwrap_singleton().data)) {
    if (const std::size_t dash = text->find_first_of("-,", 1); dash != std::string::npos) {
      bounds = {{text->substr(0, dash)}, {text->substr(dash + 1)}};
    }
  }
  if (bounds.empty() || bounds.size() > 2) throw_invalid_value(value, "N or MIN-MAX");
  decode_value(bounds.front(), context, result.min);
  decode_value(bounds.back(), context, result.max);
  if (result.min > result.max) throw_invalid_value(value, "MIN-MAX with MIN <= MAX");
}

void decode_value(const Value& value, const ParseContext&, Color& result) {
  result = value.is_keyword("none") ? clear_color : parse_color(value.to_string());
}

void decode_value(const Value& value, const ParseContext& context, Device& result) {
  constexpr int max_device_index = 1024;
  const std::string text = value.to_string();
  if (normalize_name(text).starts_with("cuda:")) {
    result = {Device::Kind::cuda,
              parse_integer({text.substr(text.find(':') + 1)}, 0, max_device_index)};
  } else {
    decode_value(value.is_keyword("gpu") ? Value{"cuda"} : value, context, result.kind);
  }
}

void decode_value(const Value& value, const ParseContext&, Format& result) {
  result = value.is_keyword("jpeg")
               ? Format::jpeg
               : get_formats()[parse_choice(value.to_string(), list_format_names())];
}

void decode_value(const Value& value, const ParseContext&, Shard& result) {
  constexpr int max_shard_count = 1'000'000;
  result.automatic = value.is_keyword("auto");
  if (result.automatic) return;
  const Value::Array parts = Value{value.to_string()}.split_elements("/");
  if (parts.size() != 2) throw_invalid_value(value, "auto or I/N, such as 1/4");
  result.count = parse_integer(parts[1], 1, max_shard_count);
  result.index = parse_integer(parts[0], 1, result.count) - 1;
}

void decode_value(const Value& value, const ParseContext& context, std::vector<ShapeKind>& result) {
  const std::span<const ShapeKind> kinds = shape_kinds();
  for (const Value& name : value.split_elements(",")) {
    const std::size_t index = parse_choice(name.to_string(), context.schema.choices);
    if (index < kinds.size()) {
      result.push_back(kinds[index]);
    } else {
      std::ranges::copy_if(kinds, std::back_inserter(result), is_filled);
    }
  }
  normalize_set(result);
}

void decode_value(const Value& value, const ParseContext&, std::vector<int>& result) {
  for (const Value& count : value.split_elements(", ")) {
    result.push_back(parse_integer(count, 1, limits::shapes));
  }
  normalize_set(result);
}

Tokens encode_value(bool value, const FormatContext&) { return {value ? "true" : "false"}; }
Tokens encode_value(int value, const FormatContext&) { return {std::to_string(value)}; }
Tokens encode_value(std::uint64_t value, const FormatContext&) { return {std::to_string(value)}; }
Tokens encode_value(float value, const FormatContext&) { return {fmt::format("{}", value)}; }
Tokens encode_value(double value, const FormatContext&) { return {fmt::format("{}", value)}; }
Tokens encode_value(Device value, const FormatContext&) { return {std::string(name_of(value))}; }
Tokens encode_value(Format value, const FormatContext&) { return {std::string(name_of(value))}; }

Tokens encode_value(Length value, const FormatContext&) {
  return {fmt::format("{}{}", value.value, value.percent ? "%" : "")};
}

Tokens encode_value(AlphaRange value, const FormatContext&) {
  return {value.min == value.max ? std::to_string(value.min)
                                 : fmt::format("{}-{}", value.min, value.max)};
}

Tokens encode_value(Color value, const FormatContext&) {
  return {value == clear_color ? "none" : format_color(value)};
}

Tokens encode_value(Shard value, const FormatContext&) {
  return {value == Shard{.automatic = true} ? "auto"
                                            : fmt::format("{}/{}", value.index + 1, value.count)};
}

Tokens encode_value(const std::vector<ShapeKind>& value, const FormatContext&) {
  return {fmt::to_string(fmt::join(list_names(std::span(value)), ","))};
}

Tokens encode_value(const std::vector<int>& value, const FormatContext&) {
  return {fmt::to_string(fmt::join(value, ","))};
}

}  // namespace likeness::syntax
