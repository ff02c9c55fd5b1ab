// A stable sort, and the histogram of some bits of the keys.
#pragma once

#include <Halide.h>

namespace sylvite::sort::formula {

// Bits `low_bit` to `high_bit` - 1 of each unsigned key, for a sort or a histogram of those alone.
Halide::Func bit_range(const Halide::Func& keys, int low_bit, int high_bit);

// The indices of the first `count` keys in sorted order. Equal keys keep their order. As in NumPy,
// -0 equals +0, and NaNs are equal and greater than every number.
Halide::Func argsort(const Halide::Func& keys, const Halide::Expr& count, bool descending);

// The keys, or their values, in the order that `argsort` gave.
Halide::Func sorted(const Halide::Func& items, const Halide::Func& order,
                    const Halide::Expr& count);

// How many of the first `count` digits have each value.
Halide::Func histogram(const Halide::Func& digits, const Halide::Expr& count);

}  // namespace sylvite::sort::formula
