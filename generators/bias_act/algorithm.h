// bias_act: add a bias, apply an activation, scale and clamp; and its first two derivatives.
#pragma once

#include <Halide.h>

#include <vector>

#include "generators/bias_act/spec.h"
#include "generators/compiler/machine.h"
#include "generators/primitives/divisor.h"

namespace sylvite::bias_act {

struct Inputs {
  Halide::ImageParam input;
  std::vector<Halide::ImageParam> factors;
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
  Halide::Expr one_bias_per_vector;  // Flat only.
};

Stages define(const Inputs& inputs, const Spec& spec, const Machine& machine);

}  // namespace sylvite::bias_act
