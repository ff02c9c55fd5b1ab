// upfirdn2d: insert zeros, pad, filter, and keep every few samples.
#pragma once

#include <Halide.h>

#include "generators/compiler/machine.h"
#include "generators/primitives/polyphase.h"
#include "generators/upfirdn2d/spec.h"

namespace sylvite::upfirdn2d {

// The leading padding is `up * (margin + 1) - 1 - lag`, with the lag in [0, up).
struct Axis {
  Halide::Expr margin, lag;
  Halide::Expr up, down;  // Generic only.
};

struct Inputs {
  Halide::ImageParam input;  // x, y, plane
  Axis along_x, along_y;

  // Taps are in correlation order. A fixed size has them row by row, times the gain.
  Taps taps;

  // Generic only.
  Halide::ImageParam filter;
  Halide::Expr has_filter;  // Else it is a single 1.
  Halide::Expr gain;
  Halide::ImageParam bias;  // Added to the input, for filtered_lrelu.
  Halide::Expr has_bias;
};

struct Stages {
  Halide::Var x{"x"}, y{"y"}, plane{"plane"};
  Halide::Func padded{"padded"};  // Fixed size only.
  Halide::Func filtered{"filtered"};
  Halide::Func stored{"stored"};  // Rounded to the element type.
  Halide::Func output{"result"};
  Halide::RDom window;  // Generic only.
};

Stages define(const Inputs& inputs, const Spec& spec, const Machine& machine);

}  // namespace sylvite::upfirdn2d
