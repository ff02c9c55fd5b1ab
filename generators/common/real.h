// Moving between an element type and the type that its arithmetic is done in.
#pragma once

#include <Halide.h>

#include "generators/common/element.h"
#include "generators/common/intrinsics.h"

namespace sylvite {

// The 16-bit types are stored as uint16, because not every device knows them.
inline Halide::Type storage_type(Element element) {
  return bytes_of(element) == 2 ? Halide::UInt(16) : Halide::Float(8 * bytes_of(element));
}

inline Halide::Type real_type(Element element) { return storage_type(arithmetic_of(element)); }

inline Halide::Expr to_real(const Halide::Expr& stored, Element element, const Intrinsics& target) {
  if (element == Element::f16) return target.half_to_float(stored);
  return element == Element::bf16 ? Intrinsics::bfloat_to_float(stored) : stored;
}

inline Halide::Expr to_stored(const Halide::Expr& real, Element element, const Intrinsics& target) {
  if (element == Element::f16) return target.float_to_half(real);
  return element == Element::bf16 ? Intrinsics::float_to_bfloat(real) : real;
}

// Asks the stored bits: the compiler takes it that no arithmetic gives a NaN.
inline Halide::Expr holds_nan(const Halide::Expr& stored, Element element) {
  if (bytes_of(element) > 2) return Halide::is_nan(stored);
  return (stored & 0x7fff) > (element == Element::f16 ? 0x7c00 : 0x7f80);
}

}  // namespace sylvite
