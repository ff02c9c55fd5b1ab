// The Hamming distance between descriptors, with half the usual bit counts.
#pragma once

#include <Halide.h>

#include <vector>

#include "generators/common/intrinsics.h"

namespace sylvite::match {

using Words = std::vector<Halide::Expr>;  // Of uint32.

// The part of the work that needs only one descriptor, which has an even number of words: one fewer
// than half as many again.
Words adder_terms(const Words& words);

// `start` plus the distance times 2^shift, given each descriptor's terms. Each of up to
// `adders` further adders trades one bit count for two logic operations.
Halide::Expr hamming_distance(const Words& a, const Words& b, int adders, int shift,
                              const Halide::Expr& start, const Intrinsics& target);

}  // namespace sylvite::match
