// Trigonometry that gives the same bits on every back end, as the devices' own does not.
#pragma once

#include <Halide.h>

#include <utility>
#include <vector>

namespace sylvite::latch {

inline constexpr int degree = 64;  // An integer angle's units.
inline constexpr int right_angle = 90 * degree;
inline constexpr int sine_bits = 11;

// The sine of an integer angle, with `sine_bits` of fraction.
inline Halide::Expr integer_sine(const Halide::Expr& angle) {
  using namespace Halide;
  const Expr from_peak = (angle + 3 * right_angle) % (4 * right_angle) - 2 * right_angle;
  const Expr t = (cast<int>(abs(from_peak)) - right_angle) * (1 << 14) / right_angle;
  const Expr square = (t * t) >> 14;
  const Expr slope = 25733 - ((square * (10539 - ((square * 1191) >> 14))) >> 14);
  return (t * slope + (1 << (27 - sine_bits))) >> (28 - sine_bits);
}

// The integer angle of (x, y), each below 2^27, from 0 to a whole turn and good to 0.15 degrees.
inline Halide::Expr integer_direction(const Halide::Expr& x, const Halide::Expr& y) {
  using namespace Halide;
  const Expr longer = max(abs(x), abs(y));
  const Expr shift = cast<uint32_t>(select(longer >= (1 << 19), 8, 0));
  const Expr t = cast<int>(((min(abs(x), abs(y)) >> shift) << 12) / max(longer >> shift, 1));
  const Expr bulge = ((4096 - t) * (897 + ((243 * t) >> 12))) >> 12;
  Expr angle = (t * (right_angle / 2 + bulge) + 2048) >> 12;
  angle = select(abs(y) > abs(x), right_angle - angle, angle);
  angle = select(x < 0, 2 * right_angle - angle, angle);
  return select(y < 0, -angle, angle) % (4 * right_angle);
}

// {cosf, sinf} as glibc and musl round them, which is not always correctly. This evaluates their
// polynomials, from Arm's Optimized Routines, in `real`: in float64 the bits are theirs.
inline std::pair<Halide::Expr, Halide::Expr> libm_cosine_and_sine(const Halide::Expr& radians,
                                                                  const Halide::Type& real) {
  using namespace Halide;
  // Halide prints OpenCL's constants as float32, so each is a sum of three.
  const auto constant = [&](double value) {
    Expr sum = cast(real, 0);
    for (int part = 0; part < 3; ++part) {
      const auto rounded = static_cast<float>(value);
      sum = strict_float(sum + cast(real, rounded));
      value -= rounded;
    }
    return sum;
  };
  const Expr wide = cast(real, radians);
  const Expr quarters = floor(wide * constant(0x1.45f306dc9c883p-1) + 0.5F);
  const Expr x = strict_float(wide - quarters * constant(0x1.921fb54442d18p0));
  const auto polynomial = [&](const std::vector<double>& highest_first) {
    Expr sum = cast(real, 0);
    for (const double coefficient : highest_first) sum = sum * (x * x) + constant(coefficient);
    return strict_float(sum);
  };
  const Expr cosine = cast<float>(polynomial({0x1.99343027bf8c3p-16, -0x1.6c087e89a359dp-10,
                                              0x1.55553e1068f19p-5, -0x1.ffffffd0c621cp-2, 1}));
  const Expr sine = cast<float>(
      x * polynomial({-0x1.994eb3774cf24p-13, 0x1.1107605230bc4p-7, -0x1.555545995a603p-3, 1}));
  const Expr quadrant = cast<int>(quarters) % 4;
  return {mux(quadrant, {cosine, -sine, -cosine, sine}),
          mux(quadrant, {sine, cosine, -sine, -cosine})};
}

}  // namespace sylvite::latch
