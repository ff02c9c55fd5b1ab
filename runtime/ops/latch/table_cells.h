// From one line of a table file to its cells, and from a cell to its number.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sylvite::latch {

using Cells = std::vector<std::string>;

inline constexpr std::size_t table_columns = 6;

// The text between the delimiters that are outside quotes, without its quotes and outer blanks.
Cells fields_of(std::string_view line, char delimiter);

// Splits at blanks and at whichever delimiter the line uses. Empty cells at either end are dropped,
// because a spreadsheet pads every row to the width of the sheet.
Cells cells_of(std::string_view line);

// Takes 5, +5, 5.0, 5,0 and 5.0e+00, whatever the locale of the process.
std::optional<double> number_in(std::string cell);

// The first error, such as #N/A, if these cells are a row in which a spreadsheet wrote errors in
// place of numbers. Such a row can look like a comment, and skipping it would shift every later
// bit.
std::optional<std::string> spreadsheet_error_in(const Cells& cells);

}  // namespace sylvite::latch
