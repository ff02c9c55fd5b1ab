// bias_act, arranged for precision and for wide loads. The formula in algorithm.h is
//
//   y = clamp(gain × act(z), ±clamp), where z = x + b
//
// As written there, e^z overflows for a large z, and e^z - 1 loses its digits near 0. So this form
// takes one exponential, e^-|z|, which is at most 1, and writes every activation and derivative in
// terms of it. Activations that differ only in their constants are one `Curve`, and the driver
// passes the constants as `alpha` and `gain`.
//
// A flat tensor is one dimension of whole vectors, in which 16-bit elements move in pairs. An
// element's channel is then (index / run) % channels, where each division is a multiplication.
#pragma once

#include <Halide.h>

#include <vector>

#include "generators/bias_act/spec.h"
#include "generators/compiler/machine.h"
#include "generators/primitives/divisor.h"

namespace sylvite::bias_act {

struct Inputs {
  Halide::ImageParam input;
  std::vector<Halide::ImageParam> factors;  // Of a derivative: dy, and for the second also ddx.
  Halide::ImageParam bias;  // Strided: broadcast to the input's shape. Flat: one for a channel.
  Halide::Expr has_bias;
  Halide::Expr curve, alpha, gain, clamp;
  Divisor run, channels;  // Flat only: a channel lasts for `run` elements.
};

struct Stages {
  std::vector<Halide::Var> at;
  std::vector<Halide::Func> loaded;  // The input, then the factors.
  Halide::Func bias{"element_bias"};
  Halide::Func activated{"activated"};
  Halide::Func stored{"stored"};  // Rounded to the element type.
  Halide::Func output{"result"};
  Halide::Expr one_bias_per_vector;  // Flat only: whether no vector spans two channels.
};

Stages define(const Inputs& inputs, const Spec& spec, const Machine& machine);

}  // namespace sylvite::bias_act
