#include "runtime/ops/latch/table.h"

#include <cstdlib>

#include "generators/latch/spec.h"
#include "runtime/core/error.h"
#include "runtime/ops/latch/table_file.h"

namespace sylvite::latch {

using detail::require;

// Users keep descriptors, so a release must never change it.
const LatchTable& default_table() {
  static const LatchTable table = parse_table_file(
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
    *table = sylvite::latch::parse_table_file({text, size});
  });
}

sylvite_status sylvite_latch_table_default(sylvite_latch_table* table) {
  return sylvite::detail::guarded([&] {
    sylvite::detail::require(table != nullptr, "table is null");
    *table = sylvite::latch::default_table();
  });
}
