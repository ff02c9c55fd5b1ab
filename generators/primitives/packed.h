// Packed loads and stores: bytes and bits that travel in 32-bit words.
//
// A GPU moves memory fastest in aligned words, so kernels load words and take them apart in
// registers. The first byte in memory is a word's lowest. For example, with the bytes 1 to 8 in
// memory:
//
//   pack_bytes({1, 2, 3, 4})                     is 0x04030201, the first word
//   byte_of(0x04030201, 2)                       is 3
//   unaligned_word(0x04030201, 0x08070605, 1)    is 0x05040302, the word at byte 1
#pragma once

#include <Halide.h>

#include <array>

#include "generators/compiler/machine.h"

namespace sylvite {

using FourBytes = std::array<Halide::Expr, 4>;

// Byte `index` of a uint32, as an int32.
Halide::Expr byte_of(const Halide::Expr& word, const Halide::Expr& index);

// Byte `index` of a row of uint32, given the word that holds it, `index / 4`.
Halide::Expr byte_in_row(const Halide::Expr& word, const Halide::Expr& index,
                         const Machine& machine);

// Four values in 0..255 as one uint32.
Halide::Expr pack_bytes(const FourBytes& bytes, const Machine& machine);

// The same for neighbours in a row of `narrow(8, ...)` values, which narrow lanes pack for free.
Halide::Expr pack_row_bytes(const FourBytes& bytes, const Machine& machine);

// Four signed values, each limited to 0..255, as one uint32. Each must have been through
// `to_saturate`, which does the limiting early where narrow lanes make that cheaper.
Halide::Expr pack_saturated(const FourBytes& values, const Machine& machine);
Halide::Expr to_saturate(const Halide::Expr& value, const Machine& machine);

// The uint32 that starts `offset` bytes (0 to 3) into `low` and runs on into `high`.
Halide::Expr unaligned_word(const Halide::Expr& low, const Halide::Expr& high,
                            const Halide::Expr& offset, const Machine& machine);

// The uint32 `word` moved up by `count` bits (0 to 31), with the top of `next` shifted in.
Halide::Expr shift_in(const Halide::Expr& word, const Halide::Expr& next, const Halide::Expr& count,
                      const Machine& machine);

// The uint32 `word` moved up by one bit, with the sign of the float32 `value` shifted in.
Halide::Expr shift_in_sign(const Halide::Expr& word, const Halide::Expr& value,
                           const Machine& machine);

}  // namespace sylvite
