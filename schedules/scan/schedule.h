#pragma once

#include "generators/compiler/passes.h"
#include "generators/scan/decomposition.h"
#include "schedules/scan/knobs.h"

namespace sylvite::scan {

void schedule_gpu(ReduceStages& stages, const Knobs& knobs, Passes& passes);
void schedule_gpu(TileStages& stages, const Knobs& knobs, Passes& passes);
void schedule_gpu(SinglePassStages& stages, const BackendTraits& backend, const Knobs& knobs,
                  Passes& passes);
void schedule_gpu(ClearStages& stages, const Knobs& knobs, Passes& passes);
void schedule_cpu(ReduceStages& stages, const Knobs& knobs);
void schedule_cpu(TileStages& stages, const Knobs& knobs);

}  // namespace sylvite::scan
