// Reading planes and filters, whose indices start at 0, up to their edges and beyond.
#pragma once

#include <Halide.h>

#include <array>

#include "generators/common/real.h"

namespace sylvite {

// Whether `index` is in [0, extent), in one comparison.
inline Halide::Expr is_index(const Halide::Expr& index, const Halide::Expr& extent) {
  return Halide::cast<uint32_t>(index) < Halide::cast<uint32_t>(extent);
}

// `index` if it is in [0, extent), else the last one: safe to load, and one instruction.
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

// The bias of a plane, where planes count through the channels image by image.
inline Halide::Expr plane_bias(const Halide::ImageParam& bias, const Halide::Expr& has_bias,
                               const Halide::Expr& plane, Element type, const Intrinsics& target) {
  using namespace Halide;
  const Expr channel = cast<int>(cast<uint32_t>(plane) % cast<uint32_t>(bias.width()));
  const Expr value =
      to_real(bias(unsafe_promise_clamped(channel, 0, bias.width() - 1)), type, target);
  return select(has_bias != 0, value, cast(value.type(), 0));
}

// The sample at (x, y, plane), plus `bias` if that is defined; zero outside the plane.
inline Halide::Expr padded_sample(const Halide::ImageParam& image,
                                  const std::array<Halide::Expr, 3>& at, const Halide::Expr& bias,
                                  Element type, const Intrinsics& target) {
  using namespace Halide;
  const auto& [x, y, plane] = at;
  Expr value = to_real(image(safe_index(x, image.width()), safe_index(y, image.height()), plane),
                       type, target);
  if (bias.defined()) value += bias;
  // Columns outside the plane have no rows, which leaves one comparison for each sample.
  const Expr rows = select(is_index(x, image.width()), image.height(), 0);
  return select(is_index(y, rows), value, cast(value.type(), 0));
}

}  // namespace sylvite
