// The keypoint detector and the LATCH descriptor, as docs/latch.md defines them. Both are in
// integers, so every back end agrees. levels.h and angles.h have the pyramid's sizes and the
// trigonometry, and rules.h has the arithmetic that the decomposition uses unchanged.
#pragma once

#include <Halide.h>

#include "generators/latch/spec.h"

namespace sylvite::latch::formula {

// keypoints(field, point): the x, y, size and angle of the strongest corners of a uint8 image,
// strongest first. Spare rows are NaN.
Halide::Func detect(const Halide::ImageParam& image, const Halide::Expr& threshold,
                    const Halide::Expr& max_keypoints);

struct Descriptors {
  Halide::Func bytes;  // byte, point
  Halide::Func valid;  // point
};

// `table` is (offset, bit), where the six offsets are ax, ay, bx, by, cx and cy.
Descriptors describe(const Halide::ImageParam& image, const Halide::ImageParam& keypoints,
                     const Halide::ImageParam& table, Mode mode);

}  // namespace sylvite::latch::formula
