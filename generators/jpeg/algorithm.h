// JPEG's round trip without the entropy coding, in libjpeg-turbo's integer arithmetic.
#pragma once

#include <Halide.h>

#include "generators/jpeg/spec.h"

namespace sylvite::jpeg::formula {

// The quantisation step for an entry of the standard tables, at a quality from 1 to 100.
Halide::Expr scaled_step(const Halide::Expr& base, const Halide::Expr& quality);

// The picture and the result are uint8 of (channel, x, y): red, green and blue, or grey alone.
Halide::Func distort(const Halide::ImageParam& picture, const Halide::Expr& quality,
                     Sampling sampling);

}  // namespace sylvite::jpeg::formula
