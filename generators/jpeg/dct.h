// The lossy core of JPEG in libjpeg's integer arithmetic: its "islow" DCT, and quantisation.
#pragma once

#include <Halide.h>

#include <vector>

#include "generators/primitives/fixed_point.h"

namespace sylvite::jpeg {

using Eight = std::vector<Halide::Expr>;  // A row or column of a block.

// Forward, rows come first: from eight samples in two words, to shorts, to coefficients that are 8
// times too large. Each of those is the upper 16 bits of an int32, which saves a shift.
Eight forward_dct_of_row(const Halide::Expr& left, const Halide::Expr& right,
                         const Machine& machine);
Eight forward_dct_of_column(const Eight& values, const Machine& machine);
// Backward, columns come first: from true coefficients to samples that are yet to be saturated.
Eight inverse_dct_of_column(const Eight& coefficients, const Machine& machine);
Eight inverse_dct_of_row(const Eight& values, const Machine& machine);

// Entry (u, v) of the baseline table for that quality, as {step, multiplier} for `quantise`.
Halide::Tuple quantisation_step(const Halide::Expr& u, const Halide::Expr& v,
                                const Halide::Expr& is_chroma, const Halide::Expr& quality,
                                const Machine& machine);

// The multiple of the step that is nearest to coefficient / 8, halves away from zero.
Halide::Expr quantise(const Halide::Expr& coefficient, const Halide::Tuple& step,
                      const Machine& machine);

}  // namespace sylvite::jpeg
