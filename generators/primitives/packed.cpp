#include "generators/primitives/packed.h"

#include "generators/compiler/extensions.h"
#include "generators/compiler/instruction_table.h"

namespace sylvite {

using namespace Halide;

Expr byte_of(const Expr& word, const Expr& index) {
  return cast<int>((word >> cast<uint32_t>(8 * index)) & 255);
}

Expr byte_in_row(const Expr& word, const Expr& index, const Machine& machine) {
  if (!machine.has_narrow_lanes()) return byte_of(word, index % 4);
  // In a vector, Halide turns this into a plain load of bytes.
  return extract_bits<uint8_t>(word, 8 * (index % 4));
}

Expr pack_bytes(const FourBytes& bytes, const Machine& machine) {
  const auto at = [&](int i) { return cast<uint32_t>(bytes[i]); };
  if (!machine.may_have(instructions::join_bytes)) {
    return at(0) | (at(1) << 8) | (at(2) << 16) | (at(3) << 24);
  }
  return machine.run(instructions::join_halves,
                     {machine.run(instructions::join_bytes, {at(0), at(1)}),
                      machine.run(instructions::join_bytes, {at(2), at(3)})});
}

Expr pack_row_bytes(const FourBytes& bytes, const Machine& machine) {
  if (machine.has_narrow_lanes()) return concat_bits({bytes.begin(), bytes.end()});
  if (!machine.has(instructions::even_bytes)) return pack_bytes(bytes, machine);
  // Going through 16-bit halves lets a permute take the upper half of a product with no shift.
  const auto pair = [&](int i) {
    return side_by_side(cast<uint16_t>(bytes[i]), cast<uint16_t>(bytes[i + 1]));
  };
  return machine.run(instructions::even_bytes, {pair(0), pair(2)});
}

Expr to_saturate(const Expr& value, const Machine& machine) {
  return machine.has_narrow_lanes() ? saturating_cast<uint8_t>(value) : value;
}

Expr pack_saturated(const FourBytes& values, const Machine& machine) {
  if (machine.has_narrow_lanes()) return pack_row_bytes(values, machine);
  Expr word = Expr(0U);
  for (const int i : {2, 0}) {
    word = machine.run(instructions::push_saturated_bytes, {values[i + 1], values[i], word});
  }
  return word;
}

Expr unaligned_word(const Expr& low, const Expr& high, const Expr& offset, const Machine& machine) {
  return machine.run(instructions::funnel_shift_right, {low, high, cast<uint32_t>(8 * offset)});
}

Expr shift_in(const Expr& word, const Expr& next, const Expr& count, const Machine& machine) {
  return machine.run(instructions::funnel_shift_left, {next, word, cast<uint32_t>(count)});
}

Expr shift_in_sign(const Expr& word, const Expr& value, const Machine& machine) {
  const Expr bits = reinterpret<uint32_t>(value);
  // Halide's bounds analysis takes exponential time over a chain of the portable funnel shift.
  return machine.has(instructions::funnel_shift_left) ? shift_in(word, bits, 1, machine)
                                                      : word * 2 + (bits >> 31);
}

}  // namespace sylvite
