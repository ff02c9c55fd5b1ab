#pragma once

#include <Halide.h>

#include "generators/compiler/passes.h"
#include "generators/match/decomposition.h"
#include "generators/match/tensor_cores.h"
#include "schedules/match/knobs.h"

namespace sylvite::match {

void schedule_gpu(PackStages& stages, const Spec& spec, const Knobs& knobs);
void schedule_gpu(SearchStages& stages, const Knobs& knobs, Passes& passes);
void schedule_gpu(MergeStages& stages, const Spec& spec, const Knobs& knobs);
void schedule_gpu(CompactStages& stages, const Spec& spec, const Knobs& knobs);

void schedule_cpu(PackStages& stages, const Spec& spec, const Knobs& knobs,
                  const Halide::Target& target);
void schedule_cpu(SearchStages& stages, const Spec& spec, const Knobs& knobs,
                  const Halide::Target& target);
void schedule_cpu(MergeStages& stages, const Spec& spec, const Knobs& knobs,
                  const Halide::Target& target);
void schedule_cpu(CompactStages& stages, const Spec& spec, const Knobs& knobs,
                  const Halide::Target& target);

// On tensor cores, and their portable forms.
void schedule_gpu(PackBothStages& stages, const Spec& spec, const Knobs& knobs);
void schedule_gpu(ProductSearchStages& stages, const Spec& spec, const Knobs& knobs);
void schedule_gpu(GroupMergeStages& stages, const Spec& spec, const Knobs& knobs);
void schedule_cpu(PackBothStages& stages, const Spec& spec, const Knobs& knobs,
                  const Halide::Target& target);
void schedule_cpu(ProductSearchStages& stages, const Spec& spec, const Knobs& knobs,
                  const Halide::Target& target);
void schedule_cpu(GroupMergeStages& stages, const Spec& spec, const Knobs& knobs,
                  const Halide::Target& target);

}  // namespace sylvite::match
