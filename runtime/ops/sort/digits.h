// From an order on keys to the digits that the passes sort by.
#pragma once

#include <cstdint>
#include <vector>

#include "generators/sort/spec.h"
#include "sylvite/core.hpp"

namespace sylvite::detail {

struct SortOrder {
  DType key_type = SYLVITE_UINT32;
  bool descending = false;
  int low_bit = 0;
  int high_bit = -1;  // One past the last; -1 for the key's width.

  [[nodiscard]] int key_bits() const { return 8 * static_cast<int>(sylvite_dtype_size(key_type)); }
  [[nodiscard]] int end_bit() const { return high_bit == -1 ? key_bits() : high_bit; }
  [[nodiscard]] int bits() const { return end_bit() - low_bit; }
};

// As generators/sort/items.h reads it.
struct SortDigit {
  int word;  // Of the key; 0 is the low one.
  sort::KeyKind kind;
  std::uint32_t shift, mask, flip, padding;
};

// The order's bits in `passes` digits of nearly equal width, the least significant first.
std::vector<SortDigit> digits_of(const SortOrder& order, int passes);

}  // namespace sylvite::detail
