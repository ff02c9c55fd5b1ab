#include "runtime/ops/latch/table_cells.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <locale>
#include <sstream>

namespace sylvite::latch {

using std::string;
using std::string_view;

namespace {

Cells split(string_view line, char delimiter) {
  Cells cells;
  for (const string& field : fields_of(line, delimiter)) {
    if (field.empty() && !cells.empty()) cells.emplace_back();
    std::istringstream words(field);
    std::copy(std::istream_iterator<string>(words), {}, std::back_inserter(cells));
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

}  // namespace

Cells fields_of(string_view line, char delimiter) {
  Cells fields{""};
  bool quoted = false;
  for (const char c : line) {
    if (c == '"') {
      quoted = !quoted;
    } else if (c == delimiter && !quoted) {
      fields.emplace_back();
    } else {
      fields.back() += c;
    }
  }
  for (string& field : fields) {
    field.erase(0, field.find_first_not_of(" \t"));
    field.erase(field.find_last_not_of(" \t") + 1);
  }
  return fields;
}

Cells cells_of(string_view line) {
  const std::size_t other_delimiter = line.find_first_of(";|");
  if (other_delimiter != string_view::npos) return split(line, line[other_delimiter]);
  // Between tabs, a comma may be a decimal comma.
  Cells between_tabs = split(line, '\t');
  const auto ends_in_comma = [](const string& cell) { return cell.find(',') == cell.size() - 1; };
  Cells between_commas = split(line, ',');
  const bool has_decimal_commas =
      between_commas.size() > table_columns && between_tabs.size() == table_columns &&
      std::none_of(between_tabs.begin(), between_tabs.end(), ends_in_comma);
  return has_decimal_commas ? between_tabs : between_commas;
}

std::optional<double> number_in(string cell) {
  if (cell.find_first_not_of("0123456789+-.,eE") != string::npos) return std::nullopt;
  std::replace(cell.begin(), cell.end(), ',', '.');
  std::istringstream stream(cell);
  stream.imbue(std::locale::classic());
  double value = 0;
  if (!(stream >> value) || !stream.eof()) return std::nullopt;
  return value;
}

std::optional<string> spreadsheet_error_in(const Cells& cells) {
  constexpr std::array<string_view, 10> english_errors{"#N/A",   "#REF!",  "#DIV/0!", "#VALUE!",
                                                       "#NAME?", "#NUM!",  "#NULL!",  "#SPILL!",
                                                       "#CALC!", "#ERROR!"};
  Cells errors;
  std::size_t numbers = 0;
  for (const string& cell : cells) {
    if (cell.empty()) continue;
    // In every language an error is in capitals. "#1" and "#old" start comments.
    const bool is_error = cell.size() > 1 && cell.front() == '#' &&
                          cell.find_first_of("abcdefghijklmnopqrstuvwxyz") == string::npos &&
                          (cell.back() < '0' || cell.back() > '9');
    if (is_error) {
      errors.push_back(cell);
    } else if (number_in(cell)) {
      ++numbers;
    } else {
      return std::nullopt;
    }
  }
  if (errors.empty()) return std::nullopt;
  const string& first = errors.front();
  const bool is_known = std::count(english_errors.begin(), english_errors.end(), first) > 0;
  const bool is_ruler = numbers == 0 && first.find_first_not_of("#-=*") == string::npos;
  const bool fills_a_row = errors.size() + numbers == table_columns && !is_ruler;
  return is_known || fills_a_row ? std::optional(first) : std::nullopt;
}

}  // namespace sylvite::latch
