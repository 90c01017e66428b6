#include "formats/settings/values/kernel_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "formats/settings/values/text.hpp"
#include "likeness/limits.hpp"

namespace likeness::syntax {
namespace {

constexpr double max_weight = 1e9;

using Cells = std::vector<std::string>;

std::optional<double> parse_weight(std::string cell) {
  constexpr std::string_view minus_sign = "\u2212";
  if (cell.starts_with(minus_sign)) cell.replace(0, minus_sign.size(), "-");
  std::ranges::replace(cell, ',', '.');
  const std::size_t slash = cell.find('/');
  if (slash == std::string::npos) return parse_number(cell);
  const auto numerator = parse_number(cell.substr(0, slash));
  const auto denominator = parse_number(cell.substr(slash + 1));
  if (!numerator || !denominator || *denominator == 0) return std::nullopt;
  return *numerator / *denominator;
}

void add_row(Kernel& kernel, std::span<const Value> cells) {
  if (cells.size() > limits::kernel_size || kernel.size.height == limits::kernel_size) {
    throw UsageError(fmt::format("a kernel is at most {0} by {0}", limits::kernel_size));
  }
  const int width = static_cast<int>(cells.size());
  if (kernel.size.height > 0 && width != kernel.size.width) {
    throw UsageError(
        fmt::format("this row has {} cells, but the first has {}", width, kernel.size.width));
  }
  for (const Value& cell : cells) {
    const auto* text = std::get_if<std::string>(&cell.data);
    if (text != nullptr && text->empty())
      throw UsageError("a cell is empty; write 0 for no weight");
    const std::optional<double> weight = text != nullptr ? parse_weight(*text) : cell.to_number();
    if (!weight || std::isnan(*weight) || std::abs(*weight) > max_weight) {
      throw UsageError(fmt::format("{0} is not a number from -{1:g} to {1:g}",
                                   quote_for_message(cell.to_string()), max_weight));
    }
    kernel.values.push_back(static_cast<float>(*weight));
  }
  kernel.size = {width, kernel.size.height + 1};
}

Kernel check_nonzero(Kernel kernel) {
  if (std::ranges::all_of(kernel.values, [](float weight) { return weight == 0; })) {
    throw UsageError("a kernel needs a weight other than 0");
  }
  return kernel;
}

/// Locales with a decimal comma use another separator.
char detect_separator(std::string_view line) {
  for (const char separator : {'\t', ';', '|', ','}) {
    if (line.contains(separator)) return separator;
  }
  return ' ';
}

/// The cells of a line, unquoted and trimmed, up to the last that is not empty.
Cells split_cells(std::string_view line, char separator) {
  Cells cells(1);
  bool in_quotes = false;
  for (const char character : line) {
    if (character == '"') {
      in_quotes = !in_quotes;
    } else if (character != separator || in_quotes) {
      cells.back() += character;
    } else if (separator != ' ' || !cells.back().empty()) {
      cells.emplace_back();
    }
  }
  for (std::string& cell : cells) cell = std::string(trim(cell));
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

/// Excludes mistyped numbers and spreadsheet errors, which must be reported.
bool is_heading(const Cells& cells) {
  return std::ranges::none_of(cells, [](const std::string& cell) {
    return parse_weight(cell) || cell.find_first_of("0123456789+-.(=") == 0 || cell.ends_with('!');
  });
}

/// In a comma-separated file, "1,250" could be 1250 or 1.25.
void reject_thousands_separators(const Cells& cells) {
  for (const std::string& cell : cells) {
    const std::size_t comma = cell.find(',');
    if (comma != std::string::npos && comma + 4 == cell.size() &&
        parse_number(cell.substr(0, comma)).value_or(0) != 0) {
      throw UsageError(quote_for_message(cell) +
                       " is ambiguous; write it without the comma, or with a point");
    }
  }
}

}  // namespace

Kernel parse_kernel_csv(std::string_view text) {
  Kernel kernel;
  char separator = ',';
  std::size_t table_indent = 0;  // Empty columns to the left of the table.
  int line_number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++line_number;
    const bool is_first_row = kernel.values.empty();
    if (is_first_row) separator = detect_separator(line);
    Cells cells = split_cells(line, separator);
    const bool is_comment = trim(line).starts_with("# ");
    if (cells.empty() || is_comment || (is_first_row && is_heading(cells))) continue;

    const auto first_nonempty = std::ranges::find_if_not(cells, &std::string::empty);
    const auto indent = static_cast<std::size_t>(first_nonempty - cells.begin());
    if (is_first_row) table_indent = indent;
    if (indent >= table_indent)
      cells.erase(cells.begin(), cells.begin() + std::ptrdiff_t(table_indent));
    with_error_location(fmt::format("line {}", line_number), [&] {
      if (indent < table_indent) throw UsageError("this row starts to the left of the first");
      if (separator == ',') reject_thousands_separators(cells);
      Value::Array row;
      for (const std::string& cell : cells) row.push_back({cell});
      add_row(kernel, row);
    });
  }
  return check_nonzero(std::move(kernel));
}

Kernel parse_kernel(const Value& value) {
  const std::span<const Value> elements = value.get_elements();
  Value::Array rows(1, value);
  bool has_explicit_rows = false;
  if (std::ranges::any_of(elements, [](const Value& element) {
        return std::holds_alternative<std::string>(element.data);
      })) {
    rows = Value{value.to_string()}.split_elements(";\n");
    has_explicit_rows = rows.size() != 1 || value.to_string().contains(';');
  } else if (!elements.empty() && std::holds_alternative<Value::Array>(elements.front().data)) {
    rows.assign(elements.begin(), elements.end());
    has_explicit_rows = true;
  }
  Kernel kernel;
  for (const Value& row : rows) {
    const Value::Array cells = row.split_elements(", \t");
    const auto side = static_cast<std::size_t>(std::lround(std::sqrt(cells.size())));
    const bool is_square = !has_explicit_rows && side >= 3 && side * side == cells.size();
    const std::size_t width = is_square ? side : cells.size();
    for (std::size_t start = 0; start < cells.size(); start += width) {
      with_error_location(fmt::format("row {}", kernel.size.height + 1),
                          [&] { add_row(kernel, {&cells[start], width}); });
    }
  }
  return check_nonzero(std::move(kernel));
}

std::string format_kernel(const Kernel& kernel) {
  std::string text;
  int weight_count = 0;
  for (const float weight : kernel.values) {
    text += fmt::format("{}{}", weight, ++weight_count % kernel.size.width == 0 ? ';' : ',');
  }
  return text;
}

}  // namespace likeness::syntax
