#include "generators/filtered_lrelu/algorithm.h"

namespace sylvite::filtered_lrelu::formula {
namespace {

using namespace Halide;
using upfirdn2d::formula::upfirdn2d;

Planes with_bias(const Planes& input, const Func& bias) {
  const Var x("x"), y("y"), plane("plane");
  Func biased("biased");
  biased(x, y, plane) = input.samples(x, y, plane) + bias(plane);
  return {biased, input.width, input.height};
}

// Inserting zeros divides the mean by up², which the gain makes up for.
Planes upsample(const Planes& input, const Options& o) {
  return upfirdn2d(input, {o.fu,
                           {o.up, 1, o.left, o.right},
                           {o.up, 1, o.top, o.bottom},
                           o.flip_filter,
                           o.gain * static_cast<float>(o.up * o.up)});
}

Planes downsample(const Planes& input, const Options& o) {
  return upfirdn2d(input, {o.fd, {1, o.down}, {1, o.down}, o.flip_filter});
}

}  // namespace

Expr leaky_relu(const Expr& value, const Expr& slope) {
  return select(value < 0, value * slope, value);
}

Planes filtered_lrelu(const Planes& x, const Func& bias, const Options& options) {
  const std::vector<Var> at(3);
  const Planes upsampled = upsample(with_bias(x, bias), options);
  Func activated("activated");
  activated(at) =
      clamp(leaky_relu(upsampled.samples(at), options.slope), -options.clamp, options.clamp);
  return downsample({activated, upsampled.width, upsampled.height}, options);
}

// This depends on `x` only through two bits for each upsampled sample, which are the "signs".
Planes tangent(const Planes& x, const Func& bias, const Planes& dx, const Options& options) {
  const std::vector<Var> at(3);
  const Expr upsampled = upsample(with_bias(x, bias), options).samples(at);
  const Expr negative = upsampled < 0;
  const Expr clamped = abs(leaky_relu(upsampled, options.slope)) > options.clamp;

  const Planes change = upsample(dx, options);
  Func activated("activated");
  activated(at) = change.samples(at) * select(clamped, 0.0F, negative, options.slope, 1.0F);
  return downsample({activated, change.width, change.height}, options);
}

}  // namespace sylvite::filtered_lrelu::formula
