// Zero padding: reading an array as if it went on for ever, without ever loading outside it.
//
// Arrays' indices start at 0. For a row that holds 5, 6, 7:
//
//   x                         -1  0  1  2  3
//   is_index(x, 3)             0  1  1  1  0
//   safe_index(x, 3)           2  0  1  2  2
//   zero_extended(row, x, 0)   0  5  6  7  0
#pragma once

#include <Halide.h>

#include <vector>

#include "generators/compiler/extensions.h"
#include "generators/primitives/real.h"

namespace sylvite {

// Whether `index` is in [0, extent), in one comparison.
inline Halide::Expr is_index(const Halide::Expr& index, const Halide::Expr& extent) {
  return Halide::cast<uint32_t>(index) < Halide::cast<uint32_t>(extent);
}

// `index` if it is in [0, extent), and else the last one. It takes one instruction.
inline Halide::Expr safe_index(const Halide::Expr& index, const Halide::Expr& extent) {
  using namespace Halide;
  const Expr limited = min(cast<uint32_t>(index), cast<uint32_t>(extent - 1));
  return unsafe_promise_clamped(cast<int>(limited), 0, extent - 1);
}

inline Halide::Expr zero_extended(const Halide::ImageParam& image, const Halide::Expr& x,
                                  const Halide::Expr& y) {
  return Halide::select(is_index(x, image.width()) && is_index(y, image.height()),
                        image(safe_index(x, image.width()), safe_index(y, image.height())), 0.0F);
}

// Element `first + x` of a list if `x` is below `length`, and else `padding`, with nothing loaded.
inline Halide::Expr padded_read(const Halide::ImageParam& list, const Halide::Expr& first,
                                const Halide::Expr& x, const Halide::Expr& length,
                                const Halide::Expr& padding) {
  const Halide::Expr index = Halide::unsafe_promise_clamped(first + x, 0, list.width() - 1);
  return lazy_select(x < length, list(index), padding);
}

// The bias of a plane, where planes count through the channels image by image.
inline Halide::Expr plane_bias(const Halide::ImageParam& bias, const Halide::Expr& has_bias,
                               const Halide::Expr& plane, Element type, const Machine& machine) {
  using namespace Halide;
  const Expr channel = cast<int>(cast<uint32_t>(plane) % cast<uint32_t>(bias.width()));
  const Expr value =
      to_real(bias(unsafe_promise_clamped(channel, 0, bias.width() - 1)), type, machine);
  return select(has_bias != 0, value, cast(value.type(), 0));
}

// The sample at (x, y, plane, ...), plus `bias` if that is defined; zero outside the plane.
inline Halide::Expr padded_sample(const Halide::ImageParam& image, std::vector<Halide::Expr> at,
                                  const Halide::Expr& bias, Element type, const Machine& machine) {
  using namespace Halide;
  const Expr x = at[0];
  const Expr y = at[1];
  at[0] = safe_index(x, image.width());
  at[1] = safe_index(y, image.height());
  Expr value = to_real(image(at), type, machine);
  if (bias.defined()) value += bias;
  // Columns outside the plane have no rows, which leaves one comparison for each sample.
  const Expr rows = select(is_index(x, image.width()), image.height(), 0);
  return select(is_index(y, rows), value, cast(value.type(), 0));
}

}  // namespace sylvite
