#include "runtime/ops/latch/table_file.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "generators/latch/spec.h"
#include "runtime/core/error.h"
#include "runtime/ops/latch/table_cells.h"

namespace sylvite::latch {
namespace {

using detail::require;
using std::string;
using std::string_view;

constexpr std::array<string_view, table_columns> column_names{"ax", "ay", "bx", "by", "cx", "cy"};

// Removes `prefix` if `text` starts with it.
bool take(string_view& text, string_view prefix) {
  const bool found = text.substr(0, prefix.size()) == prefix;
  if (found) text.remove_prefix(prefix.size());
  return found;
}

// Word processors, and spreadsheets in some locales, write their own minus sign and space.
string with_ascii_signs(string_view line) {
  string plain;
  while (!line.empty()) {
    if (take(line, "\u2212")) {
      plain += '-';
    } else if (take(line, "\u00A0")) {
      plain += ' ';
    } else {
      plain += line.front();
      line.remove_prefix(1);
    }
  }
  return plain;
}

// A cell as a message may show it: short, and with nothing that a terminal would act on.
string shown(const string& cell) {
  string start = cell.substr(0, 32);
  std::replace_if(
      start.begin(), start.end(), [](unsigned char c) { return c < 32 || c > 126; }, '?');
  return "'" + start + (cell.size() > start.size() ? "...'" : "'");
}

// Goes by the words, because a spreadsheet may have changed the comma in the version line.
bool names_another_version(const Cells& words) {
  constexpr std::array<string_view, 5> opening{"#", "sylvite", "latch", "table", "version"};
  const auto is_word = [](string_view expected, string_view word) {
    return word.substr(0, word.find(',')) == expected;
  };
  if (words.size() <= opening.size() ||
      !std::equal(opening.begin(), opening.end(), words.begin(), is_word)) {
    return false;
  }
  const string& number = words[opening.size()];
  int version = 1;  // It stays 1 if the word is no number, as in "version history".
  std::from_chars(number.data(), number.data() + number.size(), version);
  return version != 1;
}

Cells in_lower_case(Cells cells) {
  for (string& cell : cells) {
    for (char& c : cell) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return cells;
}

// A header that has the six names in another order, or among other columns.
struct Header {
  char delimiter;
  std::size_t width;
  std::array<std::size_t, table_columns> places;
};

std::optional<Header> header_in(string_view line) {
  for (const char delimiter : {',', ';', '\t', '|'}) {
    const Cells names = in_lower_case(fields_of(line, delimiter));
    const auto appears_once = [&](string_view name) {
      return std::count(names.begin(), names.end(), name) == 1;
    };
    if (!std::all_of(column_names.begin(), column_names.end(), appears_once)) continue;
    Header header{delimiter, names.size(), {}};
    for (std::size_t i = 0; i < table_columns; ++i) {
      header.places[i] = std::find(names.begin(), names.end(), column_names[i]) - names.begin();
    }
    return header;
  }
  return std::nullopt;
}

class Reader {
 public:
  void read_line(const string& line) {
    ++line_number_;
    const string_view content = string_view(line).substr(0, line.find('#'));
    const Cells cells = cells_of(content);
    if (content.size() < line.size() && cells.size() < table_columns) check_comment(cells_of(line));
    if (cells.empty() || (table_.rows == 0 && read_preamble(content))) return;
    add_row(header_ ? named_cells(content) : cells);
  }

  [[nodiscard]] const LatchTable& table() const { return table_; }

 private:
  template <class... Parts>
  void expect(bool condition, const Parts&... problem) const {
    require(condition, "table, line ", line_number_, ": ", problem...);
  }

  void check_comment(const Cells& whole_line) const {
    expect(!names_another_version(whole_line), "this release reads version 1 only");
    if (const auto error = spreadsheet_error_in(whole_line)) {
      expect(false, shown(*error), " is a spreadsheet's error, where a number should be");
    }
  }

  // Returns whether the line is a header, or one such as "sep=;", which names Excel's delimiter.
  bool read_preamble(string_view line) {
    const Cells names = in_lower_case(cells_of(line));
    const bool is_plain =
        std::equal(names.begin(), names.end(), column_names.begin(), column_names.end());
    const std::optional<Header> header = header_in(line);
    // Below a plain header, rows may use any delimiter. A first column with no name is an index.
    if (header && (!is_plain || header->places[0] > 0)) header_ = header;
    return is_plain || header.has_value() || take(line, "sep=");
  }

  [[nodiscard]] Cells named_cells(string_view line) const {
    Cells fields = fields_of(line, header_->delimiter);
    expect(fields.size() <= header_->width, "there are more cells than the header names");
    fields.resize(header_->width);
    Cells cells;
    for (const std::size_t place : header_->places) cells.push_back(fields[place]);
    return cells;
  }

  void add_row(const Cells& cells) {
    expect(table_.rows < SYLVITE_LATCH_MAX_BITS, "there are more than 512 rows");
    constexpr const char* expected = "expected six integers, ax,ay,bx,by,cx,cy, but ";
    const auto is_number = [](const string& cell) { return number_in(cell).has_value(); };
    const bool may_be_title =
        table_.rows == 0 && std::none_of(cells.begin(), cells.end(), is_number);
    const char* advice =
        may_be_title ? "; a header needs all six names, and a title a # before it" : "";
    std::vector<double> values;
    for (const string& cell : cells) {
      expect(!cell.empty(), expected, "cell ", values.size() + 1, " is empty");
      const std::optional<double> value = number_in(cell);
      expect(value.has_value(), expected, shown(cell), " is not a number", advice);
      expect(*value == std::trunc(*value), expected, shown(cell), " is not whole");
      values.push_back(*value);
    }
    expect(values.size() == table_columns, expected, "found ", values.size());
    for (std::size_t i = 0; i < table_columns; ++i) {
      expect(std::abs(values[i]) <= max_offset, values[i], " is outside -24 to 24");
      table_.triplets[table_.rows][i] = static_cast<std::int8_t>(values[i]);
    }
    ++table_.rows;
  }

  LatchTable table_{};
  std::optional<Header> header_;
  std::size_t line_number_ = 0;
};

}  // namespace

LatchTable parse_table_file(string_view text) {
  require(text.find('\0') == string_view::npos,
          "table is not UTF-8 text: it is UTF-16, a workbook, a .npy array or another binary file. "
          "Save it as CSV, or with np.savetxt");
  Reader reader;
  take(text, "\xEF\xBB\xBF");
  while (!text.empty()) {
    const string_view line = text.substr(0, text.find_first_of("\r\n"));
    reader.read_line(with_ascii_signs(line));
    text.remove_prefix(line.size());
    take(text, "\r");
    take(text, "\n");
  }
  require(reader.table().rows > 0, "table has no rows");
  return reader.table();
}

}  // namespace sylvite::latch
