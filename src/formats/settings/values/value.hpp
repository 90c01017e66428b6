// value.hpp: the value of a setting, as a flag, a TOML file or a JSON file supplies it.
#pragma once
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace likeness::syntax {

struct Value {
  using Array = std::vector<Value>;
  std::variant<std::string, bool, std::int64_t, double, Array> data;

  /// The elements of an array, or else this value alone.
  [[nodiscard]] std::span<const Value> get_elements() const;
  /// The element of an array that has exactly one, or else this value.
  [[nodiscard]] const Value& unwrap_singleton() const;
  /// The elements, with strings split at any of `separators` and nested arrays flattened.
  [[nodiscard]] Array split_elements(std::string_view separators) const;
  /// Compares normalized names. False if `keyword` is empty.
  [[nodiscard]] bool is_keyword(std::string_view keyword) const;
  /// For messages, and for values whose syntax is textual. Commas separate the elements of an
  /// array, and semicolons terminate nested arrays.
  [[nodiscard]] std::string to_string() const;
  /// A number, or a string that consists of a number and optionally `unit`.
  [[nodiscard]] std::optional<double> to_number(std::string_view unit = {}) const;
};

/// Throws UsageError unless `value` is an integer in [min, max]. "200.0" and "2e2" are integers.
[[nodiscard]] int parse_integer(const Value& value, int min, int max, std::string_view unit = {});

}  // namespace likeness::syntax
