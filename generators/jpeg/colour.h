// libjpeg's conversions between RGB and YCbCr, in 16-bit fixed point.
#pragma once

#include <Halide.h>

#include <vector>

#include "generators/primitives/fixed_point.h"

namespace sylvite::jpeg {

// `pixel` is red, green and blue, or one word with those in its low bytes.
std::vector<Halide::Expr> to_ycbcr(const std::vector<Halide::Expr>& pixel, const Machine& machine);

// The results are yet to be saturated.
std::vector<Halide::Expr> to_rgb(const Halide::Expr& y, const Halide::Expr& cb,
                                 const Halide::Expr& cr, const Machine& machine);

}  // namespace sylvite::jpeg
