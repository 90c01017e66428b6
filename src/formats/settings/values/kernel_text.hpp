// kernel_text.hpp: convolution kernels as text.
#pragma once
#include <string>
#include <string_view>

#include "formats/settings/values/value.hpp"
#include "likeness/focus.hpp"

// Each parser throws UsageError, naming the cause.

namespace likeness::syntax {

/// A table as a spreadsheet saves it: commas, semicolons, tabs or spaces between the cells, which
/// may be quoted or have decimal commas. Headings and empty rows and margins are skipped.
[[nodiscard]] Kernel parse_kernel_csv(std::string_view text);

/// An array of rows, or rows terminated by semicolons, as in "0,1,0; 1,-4,1; 0,1,0". A flat list of
/// 9, 16, 25... numbers is a square, and any other is one row.
[[nodiscard]] Kernel parse_kernel(const Value& value);
[[nodiscard]] std::string format_kernel(const Kernel& kernel);

}  // namespace likeness::syntax
