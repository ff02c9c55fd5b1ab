// What schedules assume of their buffers.
#pragma once

#include <Halide.h>

namespace sylvite {

enum class InnerStride { one, any };

// Indices start at 0, which saves arithmetic and lets Halide prove alignment.
inline void start_at_zero(Halide::OutputImageParam buffer, InnerStride stride = InnerStride::one) {
  for (int d = 0; d < buffer.dimensions(); ++d) buffer.dim(d).set_min(0);
  if (stride == InnerStride::any) buffer.dim(0).set_stride(Halide::Expr());
}

}  // namespace sylvite
