// filtered_lrelu: add a bias, upsample, apply a leaky ReLU and a clamp, and downsample.
#pragma once

#include <Halide.h>

#include "generators/upfirdn2d/algorithm.h"

namespace sylvite::filtered_lrelu::formula {

using upfirdn2d::formula::Planes;

struct Options {
  Halide::ImageParam fu, fd;  // x, y. A 1-D filter stands for its outer product with itself.
  int up = 1, down = 1;
  int left = 0, right = 0, top = 0, bottom = 0;  // The padding, in upsampled samples.
  float gain = 1, slope = 0, clamp = 0;
  bool flip_filter = false;
};

Halide::Expr leaky_relu(const Halide::Expr& value, const Halide::Expr& slope);

// `bias` has a value for each plane of `x`.
Planes filtered_lrelu(const Planes& x, const Halide::Func& bias, const Options& options);

// The change of that result for a change `dx` of `x`. The backward pass is its transpose.
Planes tangent(const Planes& x, const Halide::Func& bias, const Planes& dx, const Options& options);

}  // namespace sylvite::filtered_lrelu::formula
