// upfirdn2d as steps of a chain, for that operator and for filtered_lrelu's generic path.
#pragma once

#include <vector>

#include "runtime/ops/upfirdn2d/chain.h"
#include "runtime/ops/upfirdn2d/filter.h"

namespace sylvite::detail {

struct Resampling {
  OrientedFilter filter;
  Axis along_x, along_y;
  double gain = 1;
  const Tensor* bias = nullptr;  // Added to the input, by channel.
};

// Chooses kernels, and appends one step, or one for each axis of a separable filter.
void add_resampling(Call& call, std::vector<Step>& steps, const Resampling& resampling,
                    const Form& input, const Form& output);

// Starts the call and runs it in one kernel, if both tensors are channels-last and a variant for
// that layout fits. Otherwise it does neither.
bool resample_channels_last(Call& call, const Resampling& resampling, const Tensor& input,
                            const Tensor& output);

}  // namespace sylvite::detail
