// upfirdn2d: insert zeros, pad, filter, and keep every few samples.
#pragma once

#include <Halide.h>

namespace sylvite::upfirdn2d::formula {

struct Axis {
  int up = 1, down = 1;
  int pad_before = 0, pad_after = 0;  // In upsampled samples. Negative values crop.

  [[nodiscard]] Halide::Expr output_size(const Halide::Expr& input_size,
                                         const Halide::Expr& taps) const {
    return (input_size * up + pad_before + pad_after - taps) / down + 1;
  }
};

struct Options {
  Halide::ImageParam filter;  // x, y. A 1-D filter stands for its outer product with itself.
  Axis along_x, along_y;
  bool flip_filter = false;
  float gain = 1;
};

struct Planes {
  Halide::Func samples;  // x, y, plane
  Halide::Expr width, height;
};

// This is inline so that filtered_lrelu's formula can call it without linking this operator.
inline Planes upfirdn2d(const Planes& input, const Options& options) {
  using namespace Halide;
  const auto& [filter, along_x, along_y, flip_filter, gain] = options;
  const Var x("x");
  const Var y("y");
  const Var plane("plane");

  // 1. Put up - 1 zeros after each sample.
  const Func extended = BoundaryConditions::constant_exterior(
      input.samples, 0, {{0, input.width}, {0, input.height}});
  Func upsampled("upsampled");
  upsampled(x, y, plane) = select(x % along_x.up == 0 && y % along_y.up == 0,
                                  extended(x / along_x.up, y / along_y.up, plane), 0);

  // 2. Pad with zeros.
  Func padded("padded");
  padded(x, y, plane) = upsampled(x - along_x.pad_before, y - along_y.pad_before, plane);

  // 3. Convolve with the filter, or correlate if it is to be flipped.
  const RDom k(0, filter.width(), 0, filter.height(), "k");
  const Expr tap =
      flip_filter ? filter(k.x, k.y) : filter(filter.width() - 1 - k.x, filter.height() - 1 - k.y);
  Func filtered("filtered");
  filtered(x, y, plane) = sum(tap * padded(x + k.x, y + k.y, plane));

  // 4. Multiply by the gain, and keep every `down`th sample.
  Func downsampled("downsampled");
  downsampled(x, y, plane) = gain * filtered(along_x.down * x, along_y.down * y, plane);
  return {downsampled, along_x.output_size(input.width, filter.width()),
          along_y.output_size(input.height, filter.height())};
}

}  // namespace sylvite::upfirdn2d::formula
