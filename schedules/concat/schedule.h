#pragma once

#include <Halide.h>

#include "generators/concat/decomposition.h"
#include "schedules/concat/knobs.h"

namespace sylvite::concat {

void schedule_gpu(RowStages& stages, const Spec& spec, const Knobs& knobs,
                  const BackendTraits& backend);
void schedule_gpu(CopyStages& stages, const Knobs& knobs);
void schedule_cpu(CopyStages& stages, const Halide::ImageParam& array, const Spec& spec,
                  const Knobs& knobs, const Halide::Target& target);

}  // namespace sylvite::concat
