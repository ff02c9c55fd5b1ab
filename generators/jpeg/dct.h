// The lossy core of JPEG in libjpeg's integer arithmetic: its "islow" DCT, and quantisation.
#pragma once

#include <Halide.h>

#include <vector>

#include "generators/common/intrinsics.h"

namespace sylvite::jpeg {

using Eight = std::vector<Halide::Expr>;  // A row or column of a block.

// Forward, rows come first: from samples in 0..255 to coefficients that are 8 times too large.
Eight forward_dct_of_row(const Eight& samples, const Intrinsics& ops);
Eight forward_dct_of_column(const Eight& values, const Intrinsics& ops);
// Backward, columns come first: from true coefficients to saturated samples.
Eight inverse_dct_of_column(const Eight& coefficients, const Intrinsics& ops);
Eight inverse_dct_of_row(const Eight& values, const Intrinsics& ops);

// Entry (u, v) of the baseline table for that quality, as {step, multiplier} for `quantise`.
Halide::Tuple quantisation_step(const Halide::Expr& u, const Halide::Expr& v,
                                const Halide::Expr& is_chroma, const Halide::Expr& quality);

// The multiple of the step that is nearest to coefficient / 8, halves away from zero.
Halide::Expr quantise(const Halide::Expr& coefficient, const Halide::Tuple& step);

}  // namespace sylvite::jpeg
