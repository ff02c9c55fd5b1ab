// Each tile of a row passes through the stack, in vectors along time, whatever the strides.
#include "schedules/common/tails.h"
#include "schedules/filtered_snake/schedule.h"

namespace sylvite::filtered_snake {

using namespace Halide;

void schedule_cpu(Stages& s, const Spec& spec, const Knobs& knobs, const Target& target) {
  constexpr int tiles_per_task = 64;
  const int lanes = target.natural_vector_size(s.curve.types()[0]);
  const Var task("task");
  const auto share_out = [&](Func output) {
    return output.split(s.tile, task, s.tile, tiles_per_task, guard)
        .parallel(task)
        .parallel(s.channel)
        .parallel(s.batch)
        .never_partition_all();
  };
  share_out(s.output.split(s.i, s.tile, s.i, knobs.size(), guard));
  const auto in_tile = [&](Func stage) {
    return stage.compute_at(s.output, s.tile)
        .store_in(MemoryType::Stack)
        .bound_extent(s.tile, 1)
        .bound_extent(s.channel, 1)
        .bound_extent(s.batch, 1);
  };

  s.curve.compute_at(s.output, s.tile);
  in_tile(s.window).vectorize(s.i, lanes);
  in_tile(s.even).vectorize(s.i, lanes);
  in_tile(s.odd).vectorize(s.i, lanes);
  in_tile(s.results).bound(s.i, 0, knobs.size()).vectorize(s.i, lanes);
  in_tile(s.edge).update().unscheduled();
  s.results.update().unscheduled();
  if (spec.step == Step::forward) return;

  share_out(s.sums).compute_with(s.output, s.tile);
  in_tile(s.worker_sums).vectorize(s.i, lanes);
  s.worker_sums.update().reorder(s.i, s.item.x).vectorize(s.i, lanes);
}

void schedule_cpu(ParameterStages& s) {
  s.gradients.parallel(s.channel, 16, guard);
  s.worker_sums.compute_at(s.gradients, s.half).update().unscheduled();
}

}  // namespace sylvite::filtered_snake
