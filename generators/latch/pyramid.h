// The kernel that makes the pyramid's levels. decomposition.h derives it.
#pragma once

#include <Halide.h>

#include "generators/latch/rules.h"

namespace sylvite::latch {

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
  const Expr ratio = resampling_ratio(which);

  // Mirrors about the first and last pixels, so -1 becomes 1.
  const auto mirror = [](const Expr& i, const Expr& extent) {
    const Expr last = extent - 1;
    const Expr reflected = clamp(max(-i, 2 * min(i, last) - i), 0, last);
    return select(i < 0 || i > last, reflected, clamp(likely(i), 0, last));
  };
  // 256 times sample i of the result, from four of `line`.
  const auto resample = [&](const Expr& i, const Type& type, const auto& line) {
    const ResamplingTaps taps(i, which);
    Expr sum = cast(type, 0);
    for (int tap = 0; tap < 4; ++tap) {
      sum += cast(type, taps.weights[tap]) * cast(type, line(taps.place(tap)));
    }
    return sum;
  };

  // The sums fit 16 bits, which is quicker on a CPU. Octaves are for GPUs, where 32 bits are.
  s.down(s.x, s.y, s.plane) =
      resample(s.y, UInt(spec.step == Step::octave ? 32 : 16),
               [&](const Expr& row) -> Expr { return source(s.x, mirror(row, source.height())); });
  s.mirrored(s.x, s.y, s.plane) = s.down(mirror(s.x, source.width()), s.y, s.plane);
  const Expr sum = resample(
      s.x, UInt(32), [&](const Expr& column) -> Expr { return s.mirrored(column, s.y, s.plane); });
  Expr value = cast<uint8_t>((sum + 32768) >> 16);
  if (spec.step == Step::octave) {
    // The planes all have one size. Tiles that lie wholly outside a smaller level are skipped.
    const Expr inside = s.x / resample_columns * resample_columns * ratio < source.width() * one &&
                        s.y / resample_rows * resample_rows * ratio < source.height() * one;
    value = select(inside, value, undef<uint8_t>());
  }
  s.resampled(s.x, s.y, s.plane) = value;
  return s;
}

}  // namespace sylvite::latch
