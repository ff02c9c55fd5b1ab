#pragma once

#include <Halide.h>

#include "generators/bias_act/decomposition.h"
#include "schedules/bias_act/knobs.h"
#include "schedules/common/buffers.h"

namespace sylvite::bias_act {

void schedule_gpu(Stages& stages, const Inputs& inputs, const Spec& spec, const Knobs& knobs);
void schedule_cpu(Stages& stages, const Inputs& inputs, const Spec& spec, const Knobs& knobs,
                  const Halide::Target& target);

// Gives each curve a branch of its own, so that only the chosen one is evaluated. Call it once the
// loops of `activated` are scheduled.
inline void branch_on_curve(Stages& stages, const Inputs& inputs, const Spec& spec) {
  for (int curve = 0; curve < spec.curves(); ++curve) {
    stages.activated.specialize(inputs.curve == curve);
  }
}

}  // namespace sylvite::bias_act
