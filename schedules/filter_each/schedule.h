#pragma once

#include "generators/filter_each/algorithm.h"
#include "schedules/filter_each/knobs.h"

namespace sylvite::filter_each {

void schedule_gpu(Stages& stages, const Knobs& knobs);
void schedule_cpu(Stages& stages, const Knobs& knobs, const Halide::Target& target);

}  // namespace sylvite::filter_each
