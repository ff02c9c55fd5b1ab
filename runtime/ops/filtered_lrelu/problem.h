// One pass of filtered_lrelu, checked. Derivatives are the same operator with other values.
#pragma once

#include "generators/filtered_lrelu/spec.h"
#include "runtime/ops/upfirdn2d/axis.h"
#include "runtime/ops/upfirdn2d/filter.h"

namespace sylvite::detail {

struct LreluProblem {
  OrientedFilter fu, fd;
  int up = 1, down = 1;
  int64_t pad_x = 0, pad_y = 0;  // Leading.
  double gain = 1;               // With the upsampling's own.
  double slope = 0, clamp = 0;
  bool has_bias = false;

  Element type = Element::f32;
  filtered_lrelu::Signs signs = filtered_lrelu::Signs::none;
  int64_t sign_x = 0, sign_y = 0;  // Where the first upsampled sample finds its stored signs.

  [[nodiscard]] Axis up_x() const { return {up, 1, fu->width, pad_x}; }
  [[nodiscard]] Axis up_y() const { return {up, 1, fu->height, pad_y}; }
  [[nodiscard]] Axis down_x() const { return {1, down, fd->width, 0}; }
  [[nodiscard]] Axis down_y() const { return {1, down, fd->height, 0}; }

  // The upsampled samples that an output of this size is made from.
  [[nodiscard]] int64_t sample_columns(int64_t width) const {
    return (width - 1) * down + fd->width;
  }
  [[nodiscard]] int64_t sample_rows(int64_t height) const {
    return (height - 1) * down + fd->height;
  }
};

// As the call declared them. Signs are [N, C, word, row]; they and the bias may be null.
struct LreluTensors {
  const Tensor* input;
  const Tensor* output;
  const Tensor* bias;
  const Tensor* signs;
};

// Both start the call and run it. The first does neither if no fused variant fits.
bool run_fused(Call& call, const LreluProblem& problem, const LreluTensors& tensors);
void run_generic(Call& call, const LreluProblem& problem, const LreluTensors& tensors);

}  // namespace sylvite::detail
