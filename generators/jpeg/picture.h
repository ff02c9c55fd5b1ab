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

// Image `n`'s region, clamped to at least one pixel inside the frame; or the whole frame.
Picture define_picture(const Frame& frame, const Spec& spec, const Halide::Var& n);

}  // namespace sylvite::jpeg
