// Making the pyramid's levels, and reading them. All in integers, so every back end agrees.
#pragma once

#include <Halide.h>

#include <vector>

#include "generators/latch/levels.h"

namespace sylvite::latch {

// `value(i)` for the i below `count` that `index` holds at run time.
template <class Value>
Halide::Expr pick(const Halide::Expr& index, int count, const Value& value) {
  Halide::Expr picked = value(0);
  for (int i = 1; i < count; ++i) picked = Halide::select(index == i, value(i), picked);
  return picked;
}

// For a position that the caller knows to be inside the image.
inline Halide::Expr pixel_at(const Halide::ImageParam& image, const Halide::Expr& x,
                             const Halide::Expr& y) {
  return image(Halide::unsafe_promise_clamped(x, 0, image.width() - 1),
               Halide::unsafe_promise_clamped(y, 0, image.height() - 1));
}

struct ResampleStages {
  Halide::Var x{"x"}, y{"y"}, plane{"plane"};
  Halide::Func down{"down"};          // Resampled vertically.
  Halide::Func mirrored{"mirrored"};  // The same, continued past the left and right edges.
  Halide::Func resampled{"resampled"};
};

// Plane p of the result is `source` after resampling number `first + p`.
inline ResampleStages define_resample(const Halide::ImageParam& source, const Halide::Expr& first,
                                      const Spec& spec) {
  using namespace Halide;
  ResampleStages s;
  const Expr which = spec.step == Step::octave ? first + s.plane : first;
  const Expr ratio = pick(which, resamplings.size(), [](int i) { return resamplings[i].ratio; });
  const Expr spill = pick(which, resamplings.size(), [](int i) { return resamplings[i].spill; });

  // The edge is not repeated.
  const auto mirror = [](const Expr& i, const Expr& extent) {
    const Expr last = extent - 1;
    const Expr reflected = clamp(max(-i, 2 * min(i, last) - i), 0, last);
    return select(i < 0 || i > last, reflected, clamp(likely(i), 0, last));
  };
  // 256 times sample i of the result, from four of `line`.
  const auto resample = [&](const Expr& i, const Type& type, const auto& line) {
    const Expr position = i * ratio + (ratio - one) / 2;
    const Expr right = (position % one) / (one / 16);
    const Expr left = 16 - right;
    const Expr centre = 256 - 2 * spill;
    const std::vector<Expr> weights{left * spill, left * centre + right * spill,
                                    left * spill + right * centre, right * spill};
    Expr sum = cast(type, 0);
    for (int tap = 0; tap < 4; ++tap) {
      sum += cast(type, weights[tap] / 16) * cast(type, line(position / one + tap - 1));
    }
    return sum;
  };

  // A GPU has no cheaper arithmetic than 32 bits.
  s.down(s.x, s.y, s.plane) =
      resample(s.y, UInt(spec.step == Step::octave ? 32 : 16),
               [&](const Expr& row) -> Expr { return source(s.x, mirror(row, source.height())); });
  s.mirrored(s.x, s.y, s.plane) = s.down(mirror(s.x, source.width()), s.y, s.plane);
  const Expr sum = resample(
      s.x, UInt(32), [&](const Expr& column) -> Expr { return s.mirrored(column, s.y, s.plane); });
  Expr value = cast<uint8_t>((sum + 32768) >> 16);
  if (spec.step == Step::octave) {
    // The planes have one size, which the smaller levels do not fill.
    const Expr inside = s.x / resample_columns * resample_columns * ratio < source.width() * one &&
                        s.y / resample_rows * resample_rows * ratio < source.height() * one;
    value = select(inside, value, undef<uint8_t>());
  }
  s.resampled(s.x, s.y, s.plane) = value;
  return s;
}

}  // namespace sylvite::latch
