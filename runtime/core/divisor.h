// The three arguments behind generators/primitives/divisor.h.
#pragma once

#include <cstdint>

#include "runtime/core/tensor.h"

namespace sylvite::detail {

struct Divisor {
  explicit Divisor(int64_t by) : value(static_cast<uint32_t>(by)) {
    while ((int64_t{1} << shift) < by) ++shift;
    multiplier = static_cast<uint32_t>(divide_up(int64_t{1} << (31 + shift), by));
  }

  uint32_t value;
  uint32_t multiplier = 0;
  uint32_t shift = 0;
};

}  // namespace sylvite::detail
