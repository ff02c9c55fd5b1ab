#pragma once

#include <Halide.h>

#include "generators/compiler/passes.h"
#include "generators/filtered_lrelu/decomposition.h"
#include "generators/filtered_lrelu/tensor_cores.h"
#include "schedules/common/buffers.h"
#include "schedules/filtered_lrelu/knobs.h"

namespace sylvite::filtered_lrelu {

void schedule_gpu(Stages& stages, Inputs& inputs, const Spec& spec, const Knobs& knobs,
                  Passes& passes);
void schedule_cpu(Stages& stages, Inputs& inputs, const Spec& spec, const Knobs& knobs,
                  const Halide::Target& target);

void schedule_on_tensor_cores(TensorCoreStages& stages, const Spec& spec, const Knobs& knobs,
                              Passes& passes);
void schedule_portably(TensorCoreStages& stages);

// What the first two schedules assume of the buffers.
void constrain_buffers(Stages& stages, Inputs& inputs, const Spec& spec, InnerStride images);

}  // namespace sylvite::filtered_lrelu
