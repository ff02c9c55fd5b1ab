// filtered_lrelu and its derivatives in plain fp64 loops.
#pragma once

#include "runtime/check/upfirdn2d/reference.h"
#include "sylvite/filtered_lrelu.hpp"

namespace sylvite::reference {

struct FilteredLrelu {
  Shape x_shape;
  Taps fu, fd;
  int up = 1, down = 1;
  Padding padding{};
  double gain = std::sqrt(2.0), slope = 0.2, clamp = INFINITY;
  bool flip = false;

  [[nodiscard]] FilteredLreluOptions prepared(const Context& context) const {
    return {
        fu.prepared(context), fd.prepared(context), up, down, padding, gain, slope, clamp, flip};
  }

  [[nodiscard]] Upfirdn2d upsampling() const {
    return {x_shape[2], x_shape[3], fu, up, 1, padding, flip, gain * up * up};
  }
  [[nodiscard]] Upfirdn2d downsampling() const {
    return {upsampling().out_height(), upsampling().out_width(), fd, 1, down, 0, flip};
  }
  [[nodiscard]] Shape y_shape() const {
    return {x_shape[0], x_shape[1], downsampling().out_height(), downsampling().out_width()};
  }

  // The planes of `x` take the values of `b` in turn.
  [[nodiscard]] Values upsampled(Values x, const Values& b) const {
    for (std::size_t i = 0; !b.empty() && i < x.size(); ++i) {
      x[i] += b[i / (x_shape[2] * x_shape[3]) % b.size()];
    }
    return upsampling().forward(x);
  }

  [[nodiscard]] double leaky(double u) const { return u < 0 ? u * slope : u; }

  [[nodiscard]] Values output(Values upsampled) const {
    for (double& u : upsampled) u = std::clamp(leaky(u), -clamp, clamp);
    return downsampling().forward(upsampled);
  }

  // The activation's derivative at each upsampled sample.
  [[nodiscard]] Values slopes(Values upsampled) const {
    for (double& u : upsampled) {
      const double unclamped = u < 0 ? slope : 1;
      u = std::abs(leaky(u)) > clamp ? 0 : unclamped;
    }
    return upsampled;
  }

  // What dense signs stand for, over `slopes` for the samples that have none. `slopes` gives the
  // number of planes.
  [[nodiscard]] Values stored_slopes(const std::uint32_t* words, Values slopes) const {
    const std::int64_t width = upsampling().out_width(), height = upsampling().out_height();
    const std::int64_t rows = (y_shape()[2] - 1) * down + fd.height();
    const std::int64_t columns = (y_shape()[3] - 1) * down + fd.width();
    const std::array<double, 4> by_bits{1, 0, slope, 0};
    for (auto plane = slopes.begin(); plane != slopes.end(); plane += width * height) {
      for (std::int64_t y = 0; y < rows; ++y) {
        for (std::int64_t x = 0; x < columns; ++x) {
          plane[y * width + x] = by_bits.at(words[x / 16 * rows + y] << 2 * (x % 16) >> 30);
        }
      }
      words += (columns + 15) / 16 * rows;
    }
    return slopes;
  }

  // Whether rounding to fp32 could put the sample on either side of a corner.
  [[nodiscard]] bool is_near_corner(double u, double margin) const {
    return std::abs(u) < margin || std::abs(std::abs(leaky(u)) - clamp) < margin;
  }

  [[nodiscard]] Values backward(const Values& dy, const Values& slopes) const {
    return upsampling().backward(times(downsampling().backward(dy), slopes));
  }
  [[nodiscard]] Values tangent(const Values& dx, const Values& slopes) const {
    return downsampling().forward(times(upsampling().forward(dx), slopes));
  }
};

}  // namespace sylvite::reference
