#include "generators/primitives/half_pairs.h"

#include <stdexcept>

#include "generators/primitives/real.h"

namespace sylvite {

using namespace Halide;

HalfPairs::HalfPairs(Element type, const Machine& machine)
    : type_(type),
      table_(type == Element::f16 ? &instructions::float16_pairs : &instructions::bfloat16_pairs),
      machine_(machine) {
  if (bytes_of(type) != 2) throw std::invalid_argument("only 16-bit types come in pairs");
}

Expr HalfPairs::rounded(const Expr& first, const Expr& second) const {
  return machine_.run(table_->round, {first, second});
}

std::array<Expr, 2> HalfPairs::widened(const Expr& pair) const {
  return {to_real(cast<uint16_t>(pair), type_, machine_),
          to_real(cast<uint16_t>(pair >> 16), type_, machine_)};
}

Expr HalfPairs::constant(double value) const {
  const uint32_t bits =
      type_ == Element::f16 ? float16_t(value).to_bits() : bfloat16_t(value).to_bits();
  return Expr(bits * 0x10001);
}

Expr HalfPairs::multiply_add(const Expr& a, const Expr& b, const Expr& c) const {
  return machine_.run(table_->multiply_add, {a, b, c});
}

// Before sm_90, bfloat16 has no instruction for these two but the multiply-add.
Expr HalfPairs::multiply(const Expr& a, const Expr& b) const {
  return multiply_add(a, b, negated(Expr(0U)));
}
Expr HalfPairs::add(const Expr& a, const Expr& b) const { return multiply_add(a, constant(1), b); }

Expr HalfPairs::magnitude(const Expr& pair) const {
  return machine_.run(table_->magnitude, {pair});
}

Expr HalfPairs::clamp_magnitude(const Expr& pair, const Expr& limit) const {
  if (machine_.may_have(table_->min) && !machine_.may_have(table_->clamp_magnitude)) {
    return machine_.run(table_->max, {machine_.run(table_->min, {pair, limit}), negated(limit)});
  }
  return machine_.run(table_->clamp_magnitude, {pair, limit});
}

// Magnitudes are in the order of their bits, so float16's comparison serves bfloat16 too.
Expr HalfPairs::exceeds(const Expr& pair, const Expr& limit) const {
  const Expr size = machine_.run(instructions::float16_pairs.magnitude, {pair});
  return machine_.run(instructions::greater_halves, {size, limit});
}

}  // namespace sylvite
