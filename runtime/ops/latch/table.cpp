// Table files: docs/latch.md gives the format.
#include "runtime/ops/latch/table.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "generators/latch/spec.h"
#include "runtime/core/error.h"

namespace sylvite::latch {
namespace {

using detail::require;
using std::string_view;

// Removes `prefix` if `text` starts with it.
bool take(string_view& text, string_view prefix) {
  const bool found = text.substr(0, prefix.size()) == prefix;
  if (found) text.remove_prefix(prefix.size());
  return found;
}

bool take_blanks(string_view& text) {
  const std::size_t blanks = std::min(text.find_first_not_of(" \t"), text.size());
  text.remove_prefix(blanks);
  return blanks > 0;
}

bool take_integer(string_view& text, int& value) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  text.remove_prefix(end - text.data());
  return error == std::errc{};
}

void parse_line(string_view line, std::size_t number, LatchTable& table) {
  const auto expect = [&](bool condition, const auto&... problem) {
    require(condition, "table, line ", number, ": ", problem...);
  };
  take_blanks(line);
  if (take(line, "# sylvite latch table, version ")) {
    int version = 0;
    return expect(take_integer(line, version) && version == 1, "this release reads version 1 only");
  }
  line = line.substr(0, line.find('#'));
  if (line.empty() || (table.rows == 0 && line == "ax,ay,bx,by,cx,cy")) return;

  expect(table.rows < SYLVITE_LATCH_MAX_BITS, "there are more than 512 rows");
  constexpr const char* shape = "expected six integers: ax,ay,bx,by,cx,cy";
  for (std::int8_t& offset : table.triplets[table.rows++]) {
    int value = 0;
    expect(take_integer(line, value), shape);
    expect(value >= -max_offset && value <= max_offset, value, " is outside -24 to 24");
    offset = static_cast<std::int8_t>(value);
    const bool spaced = take_blanks(line);
    expect(take(line, ",") || spaced || line.empty(), shape);
    take_blanks(line);
  }
  expect(line.empty(), shape);
}

LatchTable parse(string_view text) {
  LatchTable table{};
  take(text, "\xEF\xBB\xBF");
  for (std::size_t number = 1; !text.empty(); ++number) {
    const string_view line = text.substr(0, text.find_first_of("\r\n"));
    parse_line(line, number, table);
    text.remove_prefix(line.size());
    take(text, "\r");
    take(text, "\n");
  }
  require(table.rows > 0, "table has no rows");
  return table;
}

}  // namespace

// Users keep descriptors, so a release must never change it.
const LatchTable& default_table() {
  static const LatchTable table = parse(
#include "runtime/ops/latch/default_table.inc"
  );
  return table;
}

void check_table(const LatchTable& table) {
  require(table.rows >= 1 && table.rows <= SYLVITE_LATCH_MAX_BITS, "table has ", table.rows,
          " rows; it must have 1 to 512");
  for (int row = 0; row < table.rows; ++row) {
    for (const std::int8_t offset : table.triplets[row]) {
      require(std::abs(offset) <= max_offset, "table has ", int{offset}, " in row ", row,
              ", outside -24 to 24");
    }
  }
}

}  // namespace sylvite::latch

sylvite_status sylvite_latch_table_parse(const char* text, size_t size,
                                         sylvite_latch_table* table) {
  return sylvite::detail::guarded([&] {
    sylvite::detail::require(text != nullptr || size == 0, "text is null");
    sylvite::detail::require(table != nullptr, "table is null");
    *table = sylvite::latch::parse({text, size});
  });
}

sylvite_status sylvite_latch_table_default(sylvite_latch_table* table) {
  return sylvite::detail::guarded([&] {
    sylvite::detail::require(table != nullptr, "table is null");
    *table = sylvite::latch::default_table();
  });
}
