// The kernels that apply the detector's mask and spread its keypoints. Each rewrites the cells'
// keys, so that the sort which ranks them does the rest.
#pragma once

#include <Halide.h>

#include "generators/latch/rules.h"

namespace sylvite::latch {

struct SelectionStages {
  Halide::Var item{"item"};
  Halide::Func search{"search"};  // Only `define_turns` defines it.
  Halide::Func rewritten{"rewritten_keys"};
};

// `keys` are in the order of the cells' numbers. Those whose corner lies on a zero become 0.
SelectionStages define_masked(const Halide::ImageParam& keys, const Halide::ImageParam& mask);

// `keys` and `numbers` are strongest first. Each cell gets its region above its rank.
SelectionStages define_regions(const Halide::ImageParam& keys, const Halide::ImageParam& numbers,
                               const Levels<Halide::Expr>& image);

// `grouped` is `regions` in ascending order. A corner's turn is the number of stronger ones in its
// region, and takes the place of its strength, so that a stable sort ranks by turn and then by
// strength.
SelectionStages define_turns(const Halide::ImageParam& keys, const Halide::ImageParam& regions,
                             const Halide::ImageParam& grouped);

}  // namespace sylvite::latch
