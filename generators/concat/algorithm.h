// Concat: arrays one after another along an axis.
#pragma once

#include <Halide.h>

#include <vector>

namespace sylvite::concat::formula {

// The arrays are not empty, and have one type and one shape but for `dimension`, which counts from
// the innermost as Halide's dimensions do.
Halide::Func joined(const std::vector<Halide::ImageParam>& arrays, int dimension);

}  // namespace sylvite::concat::formula
