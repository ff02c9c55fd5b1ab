// A task takes a tile, whose running sums stay in the first-level cache.
#include "schedules/scan/schedule.h"

namespace sylvite::scan {

using namespace Halide;

void schedule_cpu(ReduceStages& s, const Knobs& /*knobs*/) {
  const Var task("task");
  s.output.split(s.tile, task, s.tile, 8, TailStrategy::GuardWithIf).parallel(task);
  s.worker_sums.compute_at(s.output, s.tile).vectorize(s.worker);
  s.worker_sums.update().reorder(s.worker, s.term.x, s.term.y).unroll(s.worker);
}

void schedule_cpu(TileStages& s, const Knobs& knobs) {
  const RVar task("task"), tile("in_task");
  s.output.update()
      .allow_race_conditions()
      .vectorize(s.store.y)
      .split(s.store.z, task, tile, 8, TailStrategy::GuardWithIf)
      .parallel(task)
      .specialize(s.output.output_buffer().dim(0).stride() == 1);
  const LoopLevel in_tile(s.output, tile);
  const Var x = s.sums.args()[0];
  const Var worker("worker");
  s.sums.compute_at(in_tile)
      .store_in(MemoryType::Stack)
      .split(x, worker, x, knobs.items, TailStrategy::RoundUp)
      .vectorize(x, 8);
  s.running.compute_at(in_tile).store_in(MemoryType::Stack);
  s.running.update().unscheduled();
  s.prefix.schedule_in_task(in_tile);
}

}  // namespace sylvite::scan
