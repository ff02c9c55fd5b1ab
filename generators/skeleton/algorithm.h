// skeleton: the mean of each sample and its neighbours along a row.
#pragma once

#include <Halide.h>

#include "generators/skeleton/spec.h"

namespace sylvite::skeleton {

struct Inputs {
  Halide::ImageParam samples;  // x, y
  Halide::Expr radius;
};

// Everything that a schedule may name.
struct Stages {
  Halide::Var x{"x"}, y{"y"};
  Halide::RDom window;
  Halide::Func total{"total"};
  Halide::Func mean{"mean"};
};

Stages define(const Inputs& inputs, const Spec& spec);

}  // namespace sylvite::skeleton
