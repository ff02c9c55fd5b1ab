#pragma once

#include "generators/latch/decomposition.h"
#include "schedules/latch/knobs.h"

namespace sylvite::latch {

void schedule_gpu(ResampleStages& stages, const Knobs& knobs);
void schedule_gpu(CornerStages& stages, const Knobs& knobs);
void schedule_gpu(KeypointStages& stages, const Knobs& knobs);
void schedule_gpu(SelectionStages& stages, const Knobs& knobs);
void schedule_gpu(DescribeStages& stages, const Spec& spec, const Knobs& knobs);

void schedule_cpu(ResampleStages& stages, const Halide::ImageParam& source,
                  const Halide::Expr& resampling, const Knobs& knobs, const Halide::Target& target);
void schedule_cpu(CornerStages& stages, const Knobs& knobs, const Halide::Target& target);
void schedule_cpu(KeypointStages& stages, const Knobs& knobs, const Halide::Target& target);
void schedule_cpu(SelectionStages& stages, const Knobs& knobs, const Halide::Target& target);
void schedule_cpu(DescribeStages& stages, const Spec& spec, const Knobs& knobs,
                  const Halide::Target& target);

}  // namespace sylvite::latch
