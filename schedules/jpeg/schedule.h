// How the JPEG stages run.
#pragma once

#include "generators/compiler/passes.h"
#include "generators/jpeg/decomposition.h"
#include "schedules/jpeg/knobs.h"

namespace sylvite::jpeg {

void schedule_on_gpu(EncodeStages& s, const Spec& spec, const Knobs& knobs);
void schedule_on_gpu(DecodeStages& s, const Spec& spec, const Knobs& knobs, Passes& passes);

// `images` is the input, on whose strides the schedule specialises.
void schedule_on_cpu(EncodeStages& s, const Halide::ImageParam& images, const Spec& spec,
                     const Knobs& knobs);
void schedule_on_cpu(DecodeStages& s, const Spec& spec, const Knobs& knobs);

}  // namespace sylvite::jpeg
