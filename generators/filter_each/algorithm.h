// Each image is convolved with a filter of its own, and keeps its size and position.
#pragma once

#include <Halide.h>

#include <functional>

namespace sylvite::filter_each {

struct Inputs {
  Halide::ImageParam images;   // (x, y, channel, image)
  Halide::ImageParam filters;  // (x, y, image)
  Halide::Expr edges, flip_filter, gain;
};

struct Stages {
  Halide::Var x{"x"}, y{"y"}, channel{"channel"}, image{"image"};
  Halide::RDom tap;
  Halide::Func padded{"padded"}, total{"total"}, filtered{"filtered"};
};

using Conversion = std::function<Halide::Expr(const Halide::Expr&)>;

// `load` makes a float of a stored element, and `store` does the reverse.
Stages define(const Inputs& in, const Conversion& load, const Conversion& store);

}  // namespace sylvite::filter_each
