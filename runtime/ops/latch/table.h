// Tables of triplets.
#pragma once

#include "sylvite/latch.hpp"

namespace sylvite::latch {

const LatchTable& default_table();
void check_table(const LatchTable& table);

}  // namespace sylvite::latch
