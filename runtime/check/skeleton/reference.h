// The operator as plain loops in double precision, for the tuner and the tests.
#pragma once

#include "runtime/check/real_values.h"

namespace sylvite::reference {

inline Values skeleton(const Values& x, int64_t columns, int radius) {
  Values y(x.size());
  for (int64_t at = 0; at < static_cast<int64_t>(x.size()); ++at) {
    const int64_t row = at / columns * columns;
    for (int64_t near = at - radius; near <= at + radius; ++near) {
      y[at] += x[std::clamp(near, row, row + columns - 1)] / (2 * radius + 1);
    }
  }
  return y;
}

}  // namespace sylvite::reference
