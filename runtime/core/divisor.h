// The arguments behind generators/common/divisor.h.
#pragma once

#include "runtime/core/launch.h"
#include "runtime/core/tensor.h"

namespace sylvite::detail {

inline void add_divisor(Arguments& arguments, int64_t value) {
  uint32_t shift = 0;
  while ((int64_t{1} << shift) < value) ++shift;
  const int64_t multiplier = divide_up(int64_t{1} << (31 + shift), value);
  arguments.insert(arguments.end(),
                   {static_cast<uint32_t>(value), static_cast<uint32_t>(multiplier), shift});
}

}  // namespace sylvite::detail
