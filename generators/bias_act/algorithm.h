// bias_act: y = clamp(gain × act(x + b), ±clamp), and its first two derivatives.
#pragma once

#include <Halide.h>

#include <array>

namespace sylvite::bias_act::formula {

// A function's value, and its first and second derivatives.
using Derivatives = std::array<Halide::Expr, 3>;

struct Options {
  Halide::Expr activation;  // A sylvite_activation.
  Halide::Expr alpha, gain, clamp;
  int dimension = 0;  // Which the bias runs along, counted from the innermost.
};

// y for an `order` of 0, and else its first or second derivative by x. The backward pass multiplies
// the first by dy, and the double backward pass multiplies the second by dy and ddx.
Halide::Func bias_act(const Halide::Func& x, const Halide::Func& bias, const Options& options,
                      int order);

}  // namespace sylvite::bias_act::formula
