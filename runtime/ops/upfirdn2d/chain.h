// Kernels run one after another through scratch, a slice at a time, so that the scratch is
// bounded however large the tensors are.
#pragma once

#include <functional>
#include <vector>

#include "generators/shared/element.h"
#include "runtime/ops/upfirdn2d/axis.h"
#include "runtime/ops/upfirdn2d/planes.h"

namespace sylvite::detail {

// A band of rows of some planes.
struct Slice {
  Planes planes;
  Tensor input, output;  // [plane, row, column]
  int64_t output_row;    // Where `output` starts in the whole result.
  Axis along_y;          // From `input` to `output`.
};

// Planes of some size and type: what a step reads or makes.
struct Form {
  Element type;
  int64_t height, width;
};

struct Step {
  Form result;
  Axis along_y;
  std::function<void(const Slice&)> launch;
  bool suits_channels_last = false;  // As the only step, it needs no transposition.
};

// Reserves scratch, starts the call and runs the steps. `also` is a third tensor that they cut
// into planes, or null. On a GPU, a channels-last input or output is transposed a slice at a time.
void run_chain(Call& call, const std::vector<Step>& steps, const Tensor& input,
               const Tensor& output, const Tensor* also = nullptr);

}  // namespace sylvite::detail
