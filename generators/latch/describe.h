// The descriptor's kernel. decomposition.h derives it.
#pragma once

#include <Halide.h>

#include "generators/compiler/machine.h"
#include "generators/latch/levels.h"

namespace sylvite::latch {

struct DescribeInputs {
  Halide::ImageParam pixels;  // The atlas, the image or the blurred image, by mode.
  Levels<Halide::Expr> image;
  Halide::ImageParam keypoints;  // The bits of the floats: fast math cannot see a NaN.
  // (byte, axis, bit): the offsets of a, b and c along the axis, plus max_offset, a byte each.
  Halide::ImageParam table;
  // The driver always passes 0, but no compiler can know that. XORing a value with it changes
  // nothing, and is a barrier that no optimiser looks through. Each use says what it prevents.
  Halide::Expr zero_at_run_time;
};

struct DescribeStages {
  Halide::Var x{"x"}, y{"y"}, byte{"byte"}, bit{"bit"}, point{"point"};
  Halide::Func frame{"frame"};    // Where the window lies.
  Halide::Func window{"window"};  // Its samples.
  // What patches are read from: a sample as a float, or a word of it and those below it.
  Halide::Func words{"words"};
  Halide::Func patches{"patches"};  // The top left corners of a, b and c in the window.
  Halide::Func column_contrast{"column_contrast"};  // Only for floats.
  Halide::RDom columns;                             // Likewise.
  Halide::Func contrast{"contrast"};                // distance(a, b) - distance(c, b)
  Halide::Func bits{"bits"};
  Halide::RDom each_bit;
  Halide::Func descriptors{"descriptor_bytes"}, valid{"is_valid"};
};

// `word_pixels` is the number of samples in one of `words`: 1, 4 or 8. For uint8 pixels, all give
// the same result.
DescribeStages define_describe(const DescribeInputs& inputs, const Spec& spec, int word_pixels,
                               const Machine& machine);

}  // namespace sylvite::latch
