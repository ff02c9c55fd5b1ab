#pragma once

#include <Halide.h>

#include "generators/skeleton/algorithm.h"
#include "schedules/skeleton/knobs.h"

namespace sylvite::skeleton {

void schedule_gpu(Stages& stages, const Spec& spec, const Knobs& knobs);
void schedule_cpu(Stages& stages, const Knobs& knobs, const Halide::Target& target);

}  // namespace sylvite::skeleton
