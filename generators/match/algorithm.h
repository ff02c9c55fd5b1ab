// Match: for each binary descriptor in `a`, the nearest in `b` by Hamming distance, if that passes
// Lowe's ratio test and the cross-check.
#pragma once

#include <Halide.h>

namespace sylvite::match::formula {

struct Descriptors {
  Halide::ImageParam bytes;  // byte, row
  Halide::ImageParam valid;  // 0 for a row that is skipped.
};

// The ratio is a fraction, so that its test is exact.
struct Ratio {
  Halide::Expr numerator, denominator;
  Halide::Expr slack;  // 0, or 1 with a fraction of 1 / 1 to keep every nearest row.
};

// Whether best < ratio × second, or there is no second row, which `absent` in spec.h stands for.
Halide::Expr passes_ratio_test(const Halide::Expr& best, const Halide::Expr& second,
                               const Ratio& ratio);

// matches(field, place) lists the row of `a`, ascending, its row of `b` and their distance. The
// places after the last match hold -1.
Halide::Func matches(const Descriptors& a, const Descriptors& b, const Ratio& ratio,
                     const Halide::Expr& cross_check);

}  // namespace sylvite::match::formula
