#include "formats/settings/values/value.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/settings/values/text.hpp"

namespace likeness::syntax {

std::span<const Value> Value::get_elements() const {
  const auto* array = std::get_if<Array>(&data);
  return array == nullptr ? std::span(this, 1) : std::span(*array);
}

const Value& Value::unwrap_singleton() const {
  return get_elements().size() == 1 ? get_elements().front() : *this;
}

Value::Array Value::split_elements(std::string_view separators) const {
  Array parts;
  if (const auto* text = std::get_if<std::string>(&data)) {
    for (const std::string_view part : split(*text, separators))
      parts.push_back({std::string(part)});
  } else if (const auto* array = std::get_if<Array>(&data)) {
    for (const Value& element : *array) parts.append_range(element.split_elements(separators));
  } else {
    parts.push_back(*this);
  }
  return parts;
}

bool Value::is_keyword(std::string_view keyword) const {
  const auto* text = std::get_if<std::string>(&unwrap_singleton().data);
  return text != nullptr && !keyword.empty() && normalize_name(*text) == keyword;
}

std::string Value::to_string() const {
  if (const auto* text = std::get_if<std::string>(&data)) return *text;
  if (const auto* boolean = std::get_if<bool>(&data)) return *boolean ? "true" : "false";
  if (const auto* integer = std::get_if<std::int64_t>(&data)) return std::to_string(*integer);
  if (const auto* real = std::get_if<double>(&data)) return fmt::to_string(*real);
  std::string text;
  std::string_view separator;
  for (const Value& element : get_elements()) {
    const bool is_row = std::holds_alternative<Array>(element.data);
    text.append(separator).append(element.to_string()).append(is_row ? ";" : "");
    separator = is_row ? "" : ",";
  }
  return text;
}

std::optional<double> Value::to_number(std::string_view unit) const {
  const auto* scalar = &unwrap_singleton().data;
  if (const auto* integer = std::get_if<std::int64_t>(scalar)) return static_cast<double>(*integer);
  if (const auto* real = std::get_if<double>(scalar)) return *real;
  const auto* string = std::get_if<std::string>(scalar);
  if (string == nullptr) return std::nullopt;
  const std::string_view text = trim(*string);
  const std::size_t digit_count = text.size() - std::min(unit.size(), text.size());
  const bool has_unit = normalize_name(text.substr(digit_count)) == unit;
  return parse_number(has_unit ? text.substr(0, digit_count) : text);
}

int parse_integer(const Value& value, int min, int max, std::string_view unit) {
  const double number = value.to_number(unit).value_or(NAN);
  if (number >= min && number <= max && number == std::floor(number)) {
    return static_cast<int>(number);
  }
  throw UsageError(fmt::format("{} is not an integer from {} to {}",
                               quote_for_message(value.to_string()), min, max));
}

}  // namespace likeness::syntax
