// The C++ form of upfirdn2d.h: `context.run(Upfirdn2d{x, y, upsample2d(filter)})`.
#pragma once

#include "sylvite/filter.hpp"
#include "sylvite/upfirdn2d.h"

namespace sylvite {

struct Factor {
  int x, y;
  Factor(int both = 1) : Factor(both, both) {}
  Factor(int along_x, int along_y) : x(along_x), y(along_y) {}
};

struct Upfirdn2dOptions {
  Filter filter{};
  Factor up{};
  Factor down{};
  Padding padding{};
  bool flip_filter = false;
  double gain = 1;
  bool centered = false;

  [[nodiscard]] sylvite_upfirdn2d_options get() const {
    return {filter.get(),    up.x, up.y, down.x, down.y, padding, flip_filter ? 1 : 0, gain,
            centered ? 1 : 0};
  }

  [[nodiscard]] Shape output_shape(const Tensor& x) const {
    if (x.rank != 4) throw Error(SYLVITE_INVALID_ARGUMENT, "x must have rank 4");
    const sylvite_upfirdn2d_options options = get();
    Shape shape(4);
    check(sylvite_upfirdn2d_shape(x.shape, &options, shape.data()));
    return shape;
  }
};

inline Upfirdn2dOptions filter2d(const Filter& filter) { return {filter, 1, 1, 0, false, 1, true}; }
inline Upfirdn2dOptions upsample2d(const Filter& filter, Factor up = 2) {
  return {filter, up, 1, 0, false, 1, true};
}
inline Upfirdn2dOptions downsample2d(const Filter& filter, Factor down = 2) {
  return {filter, 1, down, 0, false, 1, true};
}

struct Upfirdn2d {
  Tensor x{};
  Tensor y{};
  Upfirdn2dOptions options{};

  sylvite_status operator()(sylvite_context* context, sylvite_call* call) const {
    const sylvite_upfirdn2d_options plain = options.get();
    return sylvite_upfirdn2d(context, &x, &y, &plain, call);
  }
};

struct Upfirdn2dBackward {
  Tensor dy{};
  Tensor dx{};
  Upfirdn2dOptions options{};

  sylvite_status operator()(sylvite_context* context, sylvite_call* call) const {
    const sylvite_upfirdn2d_options plain = options.get();
    return sylvite_upfirdn2d_backward(context, &dy, &dx, &plain, call);
  }
};

}  // namespace sylvite
