// The text of a table file. docs/latch.md gives the format.
#pragma once

#include <string_view>

#include "sylvite/latch.hpp"

namespace sylvite::latch {

// A refusal gives the line and the cause.
LatchTable parse_table_file(std::string_view text);

}  // namespace sylvite::latch
