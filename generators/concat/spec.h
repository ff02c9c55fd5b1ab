// What one concat kernel is compiled for.
#pragma once

#include <algorithm>

#include "generators/shared/fields.h"

namespace sylvite::concat {

inline constexpr int strided_rank = 4;
inline constexpr int widest_unit = 16;

struct Spec {
  int unit = 1;   // The bytes that one load and one store move.
  int slots = 0;  // How many inputs one launch joins. With 0, it copies one input of any strides.

  void declare(SpecFields& field) {
    field("unit", unit);
    field("slots", slots);
  }

  [[nodiscard]] bool strided() const { return slots == 0; }
  // A buffer's innermost dimension is a unit's words, none wider than Metal's 32 bits.
  [[nodiscard]] int word_bytes() const { return std::min(unit, 4); }
  [[nodiscard]] int words() const { return std::max(unit / 4, 1); }
  [[nodiscard]] int rank() const { return 1 + (strided() ? strided_rank : 2); }
};

}  // namespace sylvite::concat
