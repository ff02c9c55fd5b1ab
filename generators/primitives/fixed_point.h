// Arithmetic on bytes and shorts, which fill narrow lanes on a CPU and whole registers on a GPU.
//
// For example, libjpeg's luma is (19595 R + 38470 G + 7471 B + 32768) >> 16. For a pixel that lies
// in the low bytes of a word, that is
//
//   dot_bytes(pixel, {19595, 38470, 7471, 0}, 32768, machine) >> 16
#pragma once

#include <Halide.h>

#include <array>
#include <vector>

#include "generators/compiler/machine.h"

namespace sylvite {

// An unsigned value of that many bits, in its cheapest type.
Halide::Expr narrow(int bits, const Halide::Expr& value, const Machine& machine);

// A value that fits int16, in its cheapest type.
Halide::Expr as_short(const Halide::Expr& value, const Machine& machine);

// The int32 `start` plus the bytes of a uint32 times their weights. The weights must all fit int16,
// or all fit uint16.
Halide::Expr dot_bytes(const Halide::Expr& word, const std::array<int, 4>& weights,
                       Halide::Expr start, const Machine& machine);

// `start` plus an even number of shorts times their weights, as an int32. Narrow lanes have one
// instruction for each pair, for which the weights must fit int16.
Halide::Expr dot_shorts(const std::vector<Halide::Expr>& values, const std::vector<int>& weights,
                        const Halide::Expr& start, const Machine& machine);

// (a * a_weight + b * b_weight) / 2^16 for two shorts, as a short. Halves round up.
Halide::Expr mix_shorts(const Halide::Expr& a, int a_weight, const Halide::Expr& b, int b_weight,
                        const Machine& machine);

// A float32 rounded to the nearest integer, times the short `factor`, which is from 0 to 255. The
// product must fit int16.
Halide::Expr round_times(const Halide::Expr& value, const Halide::Expr& factor,
                         const Machine& machine);

// The upper half of an int32, as a float32.
Halide::Expr upper_half(const Halide::Expr& value, const Machine& machine);

}  // namespace sylvite
