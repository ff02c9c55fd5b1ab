// Judging and launching a variant that runs on tensor cores.
#pragma once

#include "runtime/ops/filtered_lrelu/fused.h"

namespace sylvite::detail {

// The variant has the problem's type, factors and pass, and room for its filters. If it fits, this
// also sets `taps` for the launch.
Fit judge_tensor_cores(const filtered_lrelu::Spec& spec, const LreluProblem& problem,
                       ScaledTaps& taps);

void launch_on_tensor_cores(Call& call, const FusedKernel::Choice& choice,
                            const LreluProblem& problem, const ScaledTaps& taps,
                            const FusedKernel::Views& views);

}  // namespace sylvite::detail
