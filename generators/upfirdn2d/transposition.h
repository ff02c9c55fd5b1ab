// The copy between channels-last tensors and planes, as a batch of matrix transpositions:
//
//   output[batch][row][column] = input[batch][column][row]
//
// The planes are workspace that the driver aligns, so 16-bit samples travel there in pairs, as
// 32-bit words. The channels-last side is read or written an element at a time, because with an
// odd number of channels every other pixel starts in the middle of a word.
#pragma once

#include <Halide.h>

#include "generators/upfirdn2d/spec.h"

namespace sylvite::upfirdn2d {

struct TranspositionStages {
  Halide::Var column{"column"}, row{"row"}, batch{"batch"};  // Of the output.
  Halide::Func words{"words"};  // A pair of neighbouring pixels counts as one column, or one row.
  Halide::Func output{"result"};
};

TranspositionStages define_transposition(const Halide::ImageParam& input, const Spec& spec);

}  // namespace sylvite::upfirdn2d
