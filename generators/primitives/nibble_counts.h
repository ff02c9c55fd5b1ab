// Packed digit counters: how many times a worker has met each of the 16 values of a nibble, with a
// 4-bit counter for each, in two registers.
#pragma once

#include <Halide.h>

namespace sylvite {

inline constexpr int nibble_bits = 4;

// A 4-bit counter overflows after this many items, so a worker counts in rounds of that length.
inline constexpr int counter_capacity = 15;

// Counts that are summed over workers need 16 bits, so they go in pairs. Word n has nibble n's
// count in its low half, and nibble n + 8's in its high half.
inline constexpr int counter_pairs = 8;

struct NibbleCounts {
  using Expr = Halide::Expr;

  Expr lower, upper;  // Of nibbles 0 to 7, and of 8 to 15.
  bool wide;          // Whether to shift both as one 64-bit integer.

  // The nibble's count is the result's low four bits. Other counts lie above them.
  [[nodiscard]] Expr of(const Expr& nibble) const {
    using namespace Halide;
    const Expr field = nibble * nibble_bits;
    if (wide) return cast<uint32_t>(((cast<uint64_t>(upper) << 32) | lower) >> field);
    return select(field < 32, lower, upper) >> (field & 31);
  }

  [[nodiscard]] NibbleCounts with_another(const Expr& nibble) const {
    using namespace Halide;
    const Expr field = nibble * nibble_bits;
    if (wide) {
      const Expr one = cast<uint64_t>(1) << field;
      return {lower + cast<uint32_t>(one), upper + cast<uint32_t>(one >> 32), wide};
    }
    const Expr one = Expr(1U) << (field & 31);
    const Expr to_upper = one * (field >> 5);
    return {lower + (one - to_upper), upper + to_upper, wide};
  }

  [[nodiscard]] Expr pair(const Expr& index) const {
    using namespace Halide;
    const Expr four_pairs =
        select(index < 4, (lower & 0xffff) | (upper << 16), (lower >> 16) | (upper >> 16 << 16));
    return (four_pairs >> cast<uint32_t>(index % 4 * nibble_bits)) & 0x000f000f;
  }
};

}  // namespace sylvite
