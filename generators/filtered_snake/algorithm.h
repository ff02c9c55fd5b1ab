// filtered_snake and its gradients, as docs/filtered_snake.md defines them, in float64.
#pragma once

#include <Halide.h>

namespace sylvite::filtered_snake::formula {

struct Inputs {
  Halide::ImageParam x;            // time, channel, batch
  Halide::ImageParam alpha, beta;  // channel
  Halide::ImageParam fu, fd;
  Halide::Expr logscale;
};

Halide::Func forward(const Inputs& in);

struct Gradients {
  Halide::Func x{"dx"}, alpha{"dalpha"}, beta{"dbeta"};
};
Gradients backward(const Inputs& in, const Halide::ImageParam& dy);

}  // namespace sylvite::filtered_snake::formula
