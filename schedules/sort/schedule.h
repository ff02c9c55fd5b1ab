#pragma once

#include "generators/compiler/passes.h"
#include "generators/sort/decomposition.h"
#include "schedules/sort/knobs.h"

namespace sylvite::sort {

void schedule_gpu(CountStages& stages, const Inputs& inputs, const Spec& spec, const Knobs& knobs,
                  Passes& passes);
void schedule_gpu(ScanStages& stages, const Inputs& inputs, const Spec& spec, const Knobs& knobs,
                  Passes& passes);
void schedule_gpu(ScatterStages& stages, const Inputs& inputs, const Spec& spec, const Knobs& knobs,
                  Passes& passes);
void schedule_gpu(PlainStages& stages, const Inputs& inputs, const Spec& spec, const Knobs& knobs,
                  Passes& passes);

void schedule_cpu(CountStages& stages, const Inputs& inputs);
void schedule_cpu(ScanStages& stages, const Inputs& inputs);
void schedule_cpu(ScatterStages& stages, const Inputs& inputs);
void schedule_cpu(PlainStages& stages, const Inputs& inputs);

// Gives each kind of key a branch of its own, so that integers do not pay for floats. Call it once
// the loops of `stage` are scheduled.
inline void branch_on_kind(Halide::Stage stage, const Inputs& inputs) {
  stage.specialize(inputs.digit.is(KeyKind::integer));
  if (inputs.items.words.size() > 1) stage.specialize(inputs.digit.is(KeyKind::float32));
}

}  // namespace sylvite::sort
