// The part of each image that is compressed.
#pragma once

#include <Halide.h>

#include "generators/jpeg/spec.h"

namespace sylvite::jpeg {

// The arguments that both stages take.
struct Frame {
  Halide::Expr width, height;
  Halide::Func regions;      // (4, n); read only as `region_mode` says.
  Halide::Expr region_mode;  // A RegionMode.
  Halide::Expr sign_flip;    // 0x80 in every byte for int8, else 0.
};

struct Picture {
  Halide::Func bounds{"bounds"};  // (n): x, y, width, height. Undefined for aligned access.
  Halide::Expr x, y, width, height;
};

// 0 <= index < size, in one comparison. Halide cannot see through it, and so does not make the
// bounds of a Func under a `select` depend on it.
inline Halide::Expr is_within(const Halide::Expr& index, const Halide::Expr& size) {
  return Halide::cast<uint32_t>(index) < Halide::cast<uint32_t>(size);
}

// Image `n`'s region, clamped to at least one pixel inside the frame; or the whole frame.
Picture define_picture(const Frame& frame, const Spec& spec, const Halide::Var& n);

}  // namespace sylvite::jpeg
