#include "generators/primitives/fixed_point.h"

#include <algorithm>
#include <cstdint>

#include "generators/compiler/instruction_table.h"

namespace sylvite {

using namespace Halide;

Expr narrow(int bits, const Expr& value, const Machine& machine) {
  return cast(machine.has_narrow_lanes() ? UInt(bits) : Int(32), value);
}

Expr as_short(const Expr& value, const Machine& machine) {
  // The value needs no saturating, but that is a CPU's quickest way to narrow a vector.
  return machine.has_narrow_lanes() ? saturating_cast<int16_t>(value) : cast<int>(value);
}

Expr dot_bytes(const Expr& word, const std::array<int, 4>& weights, Expr start,
               const Machine& machine) {
  using namespace instructions;
  const auto [least, most] = std::minmax_element(weights.begin(), weights.end());
  const bool is_signed = *least < 0;
  const auto add = [&](const Instruction& dot_product, int first, int count) {
    const int bits = 32 / count;
    uint32_t packed = 0;
    for (int i = 0; i < count; ++i) {
      packed |= (static_cast<uint32_t>(weights[first + i]) & ((1U << bits) - 1)) << (bits * i);
    }
    start = machine.run(dot_product, {Expr(packed), word, start});
  };
  if (*least >= INT8_MIN && *most <= INT8_MAX) {
    add(is_signed ? dot_4_int8 : dot_4_uint8, 0, 4);
  } else {
    add(is_signed ? dot_low_2_int16 : dot_low_2_uint16, 0, 2);
    add(is_signed ? dot_high_2_int16 : dot_high_2_uint16, 2, 2);
  }
  return start;
}

Expr dot_shorts(const std::vector<Expr>& values, const std::vector<int>& weights, const Expr& start,
                const Machine& machine) {
  const auto term = [&](std::size_t i) {
    if (machine.has_narrow_lanes()) return widening_mul(values[i], cast<int16_t>(weights[i]));
    return cast<uint32_t>(values[i]) * cast<uint32_t>(weights[i]);
  };
  // The sum is unsigned so that Halide's simplifier does not regroup it with what uses it.
  Expr sum = cast<uint32_t>(start);
  for (std::size_t i = 0; i < values.size(); i += 2) sum += cast<uint32_t>(term(i) + term(i + 1));
  return cast<int32_t>(sum);
}

Expr mix_shorts(const Expr& a, int a_weight, const Expr& b, int b_weight, const Machine& machine) {
  if (!machine.has_narrow_lanes()) return (a * a_weight + b * b_weight + (1 << 15)) >> 16;
  // The products are kept as upper and lower halves, so that they never leave their 16-bit lanes.
  const auto upper = [](const Expr& value, int weight) {
    const int units = (weight + (1 << 15)) >> 16;
    return value * units + mul_shift_right(value, cast<int16_t>(weight), 16);
  };
  const auto lower = [](const Expr& value, int weight) {
    return cast<uint16_t>(value) * cast<uint16_t>(weight);
  };
  if (b_weight == 0) return upper(a, a_weight) + cast<int16_t>(lower(a, a_weight) >> 15);
  const Expr quarters = halving_add(lower(a, a_weight), lower(b, b_weight)) >> 14;
  return upper(a, a_weight) + upper(b, b_weight) + cast<int16_t>((quarters + 1) >> 1);
}

Expr round_times(const Expr& value, const Expr& factor, const Machine& machine) {
  // Adding 1.5 * 2^23 leaves the nearest integer in a float's low bits.
  const Expr bits = reinterpret<int>(value + 0x1.8p23F);
  if (machine.may_have(instructions::short_times_byte)) {
    return machine.run(instructions::short_times_byte, {bits, factor});
  }
  return as_short(bits - 0x4B400000, machine) * factor;
}

Expr upper_half(const Expr& value, const Machine& machine) {
  // CUDA converts the upper half of a register with no shift, if it sees a 16-bit value.
  return cast<float>(machine.has_narrow_lanes() ? value >> 16 : cast<int16_t>(value >> 16));
}

}  // namespace sylvite
