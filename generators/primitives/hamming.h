// The Hamming distance between two descriptors, with half the usual number of bit counts.
//
// The distance is the sum of popcount(a[i] ^ b[i]). A carry-save adder turns three words of one
// weight into one of that weight and one of twice it, with the same weighted count of bits:
//
//   popcount(0b110) + popcount(0b011) + popcount(0b010) = popcount(0b111) + 2 * popcount(0b010)
//
// That pays because a GPU does logic four times as fast as it counts bits. To use it, pass each
// descriptor through `adder_terms` once, and each pair of those to `hamming_distance`.
#pragma once

#include <Halide.h>

#include <vector>

#include "generators/compiler/machine.h"

namespace sylvite {

using Words = std::vector<Halide::Expr>;  // Of uint32.

// The part of the work that needs only one descriptor. For n words, an even number, it gives
// 3n / 2 - 1.
Words adder_terms(const Words& words);

// `start` plus the distance times 2^shift, given each descriptor's terms. Each of up to
// `adders` further adders trades one bit count for two logic operations.
Halide::Expr hamming_distance(const Words& a, const Words& b, int adders, int shift,
                              const Halide::Expr& start, const Machine& machine);

}  // namespace sylvite
