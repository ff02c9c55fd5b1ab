// Arithmetic on two float16 or two bfloat16 at once, held in a uint32 with the first in its low
// half.
//
// For example, a leaky ReLU with the slope 0.2, times 2.5, is 1.5 v + |v|:
//
//   pairs.multiply_add(v, pairs.constant(1.5), pairs.magnitude(v))
#pragma once

#include <Halide.h>

#include <array>

#include "generators/compiler/instruction_table.h"
#include "generators/compiler/machine.h"
#include "generators/shared/element.h"

namespace sylvite {

class HalfPairs {
 public:
  using Expr = Halide::Expr;
  HalfPairs(Element type, const Machine& machine);

  // From two float32, rounded to nearest, and back.
  [[nodiscard]] Expr rounded(const Expr& first, const Expr& second) const;
  [[nodiscard]] std::array<Expr, 2> widened(const Expr& pair) const;
  // The value in both halves.
  [[nodiscard]] Expr constant(double value) const;

  // Each of these rounds once.
  [[nodiscard]] Expr multiply_add(const Expr& a, const Expr& b, const Expr& c) const;
  [[nodiscard]] Expr multiply(const Expr& a, const Expr& b) const;
  [[nodiscard]] Expr add(const Expr& a, const Expr& b) const;

  [[nodiscard]] Expr magnitude(const Expr& pair) const;
  [[nodiscard]] static Expr negated(const Expr& pair) { return pair ^ Expr(0x80008000U); }
  // Limits each half to ±limit, and keeps a NaN.
  [[nodiscard]] Expr clamp_magnitude(const Expr& pair, const Expr& limit) const;
  // Sets all bits of each half whose magnitude is above the limit. For bfloat16 that holds for
  // magnitudes up to 2^121.
  [[nodiscard]] Expr exceeds(const Expr& pair, const Expr& limit) const;

  [[nodiscard]] Element type() const { return type_; }
  [[nodiscard]] const instructions::PairInstructions& table() const { return *table_; }

 private:
  Element type_;
  const instructions::PairInstructions* table_;
  Machine machine_;
};

}  // namespace sylvite
