// The arithmetic of the detector and the descriptor that the formula and the decomposition share.
#pragma once

#include <Halide.h>

#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "generators/latch/angles.h"
#include "generators/latch/levels.h"

namespace sylvite::latch {

// `value(i)` for the i below `count` that `index` holds at run time.
template <class Value>
Halide::Expr pick(const Halide::Expr& index, int count, const Value& value) {
  Halide::Expr picked = value(0);
  for (int i = 1; i < count; ++i) picked = Halide::select(index == i, value(i), picked);
  return picked;
}

// The pyramid.

// Entry `which` of `resamplings`, chosen at run time.
Halide::Expr resampling_ratio(const Halide::Expr& which);

// Sample i of that resampling is a weighted sum of four pixels. The weights add up to 256.
struct ResamplingTaps {
  ResamplingTaps(const Halide::Expr& i, const Halide::Expr& which);
  [[nodiscard]] Halide::Expr place(const Halide::Expr& tap) const {
    return position / one + tap - 1;
  }

  Halide::Expr position;
  std::vector<Halide::Expr> weights;
};

// Corners.

// The x of each pixel of FAST's ring. The y of pixel i is the x of pixel i + 12.
inline constexpr std::array ring_x{0, 1, 2, 3, 3, 3, 2, 1, 0, -1, -2, -3, -3, -3, -2, -1};
// A corner is dropped if a stronger one lies within this many pixels.
inline constexpr int suppression_radius = 2;
inline constexpr int subpixels = 16;  // The steps of a position within a pixel.

// The gradient along x and along y, given `pixel(dx, dy)`.
template <class Sample>
std::pair<Halide::Expr, Halide::Expr> sobel(const Sample& pixel) {
  const auto across = [&](int dy) { return pixel(1, dy) - pixel(-1, dy); };
  const auto down = [&](int dx) { return pixel(dx, 1) - pixel(dx, -1); };
  return {across(-1) + 2 * across(0) + across(1), down(-1) + 2 * down(0) + down(1)};
}

// 16 times the binomial average of `value(-2)` to `value(2)`.
template <class Value>
Halide::Expr smoothed(const Value& value) {
  return value(-2) + value(2) + 4 * (value(-1) + value(1)) + 6 * value(0);
}

// Harris's response, determinant - trace² / 16, from the mean products of the gradients.
Halide::Expr harris(const Halide::Expr& xx, const Halide::Expr& xy, const Halide::Expr& yy);

// What corners are ranked by, in 16 bits: a piecewise linear logarithm of the response. That counts
// double for every two octaves, so that the coarse levels keep a share of the points.
Halide::Expr strength_of(const Halide::Expr& response, const Halide::Expr& level);

// Where a parabola through the responses of three pixels peaks, in subpixels from the middle one's
// leading edge.
Halide::Expr parabola_peak(const Halide::Expr& before, const Halide::Expr& peak,
                           const Halide::Expr& after);

// From subpixels on a level of that scale to the image's pixels, whose centres are whole numbers.
Halide::Expr image_coordinate(const Halide::Expr& from_edge, const Halide::Expr& scale);

// The size of a keypoint on a level of that scale.
Halide::Expr size_at(const Halide::Expr& scale);

// A pixel's weight in the intensity centroid, which falls to zero at the rim of the disc.
inline constexpr int disc_rim = keypoint_size / 2 + 1;
Halide::Expr disc_weight(const Halide::Expr& dx, const Halide::Expr& dy);

// Descriptors.

// A keypoint's fields. One that is not finite or is huge, and is used, makes the point invalid.
struct Keypoint {
  // `bits` is (field, point), and has the bits of the floats, because fast math cannot see a NaN.
  Keypoint(const Halide::Func& bits, const Halide::Var& point, const Levels<Halide::Expr>& image,
           Mode mode);

  static Halide::Expr nearest(const Halide::Expr& at) { return Halide::cast<int>(at + 0.5F); }
  // In 256ths of a pixel: a length, and a coordinate counted from the image's edge.
  static Halide::Expr fixed(const Halide::Expr& length) { return Halide::cast<int>(length * 256); }
  static Halide::Expr from_edge(const Halide::Expr& at) { return fixed(at) + 128; }

  // Zero for an invalid point, whose window is then harmless to read.
  [[nodiscard]] Halide::Expr if_valid(const Halide::Expr& value) const {
    return Halide::select(valid, value, 0);
  }

  Halide::Expr x, y, size, angle;
  Halide::Expr valid = Halide::cast<bool>(1);
};

// The level on which a size, in 256ths of a pixel, is nearest to `keypoint_size`.
Halide::Expr level_for(const Halide::Expr& size);

// A length in 256ths of the image's pixels, times this, over 2^25, is in the level's fixed point.
Halide::Expr inverse_scale(const Halide::Expr& level);

// The x and y of the step between neighbours in a row of a rotated window, for a keypoint whose
// size is in the level's fixed point.
std::pair<Halide::Expr, Halide::Expr> sample_step(const Halide::Expr& size,
                                                  const Halide::Expr& degrees);

// Rounded as OpenCV rounds it.
Halide::Expr radians_of(const Halide::Expr& degrees);

}  // namespace sylvite::latch
