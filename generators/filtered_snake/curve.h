// One channel's activation, v + gain × sin²(alpha × v), from its stored parameters.
//
// Beside a 16-bit x, the parameters have x's type or are float32. One kernel takes both, because it
// sees a parameter as uint16 values indexed by (half, channel). A float32 has two halves.
#pragma once

#include <Halide.h>

#include "generators/compiler/machine.h"
#include "generators/shared/element.h"

namespace sylvite::filtered_snake {

struct Parameters {
  Halide::ImageParam alpha, beta;  // half, channel
  Halide::Expr logscale;
};

// What the activation needs, which takes a few dozen instructions to work out.
struct Curve {
  Halide::Expr alpha, beta;
  Halide::Expr gain;  // 1 / (beta + 1e-9)

  static Curve of_channel(const Parameters& stored, const Halide::Expr& channel, Element type,
                          const Machine& machine);
  explicit Curve(const Halide::Tuple& values)
      : alpha(values[0]), beta(values[1]), gain(values[2]) {}
  [[nodiscard]] Halide::Tuple values() const { return {alpha, beta, gain}; }

  [[nodiscard]] Halide::Expr activated(const Halide::Expr& v, const Machine& machine) const;
  // Takes the gradient of the activated value. Returns that of v, and then this sample's terms of
  // the two sums that the parameters' gradients are multiples of: gradient × v × sin(2 × alpha ×
  // v), and gradient × sin²(alpha × v).
  [[nodiscard]] Halide::Tuple gradients(const Halide::Expr& v, const Halide::Expr& gradient,
                                        const Machine& machine) const;
};

// One half of a value, stored as the parameters are.
Halide::Expr stored_like(const Parameters& parameters, const Halide::Expr& value,
                         const Halide::Expr& half, Element type, const Machine& machine);

}  // namespace sylvite::filtered_snake
