// A block takes a tile. Memory bandwidth limits both steps, so a thread issues all its loads before
// it uses any.
#include "generators/primitives/placement.h"
#include "schedules/scan/schedule.h"

namespace sylvite::scan {

using namespace Halide;

void schedule_gpu(ReduceStages& s, const Knobs& /*knobs*/, Passes& /*passes*/) {
  const Var thread("thread");
  const LoopLevel block(s.output, s.tile);
  s.output.split(s.tile, s.tile, thread, 1).gpu_threads(thread).gpu_blocks(s.tile);
  in_shared(s.group_sums, block).gpu_threads(s.worker);
  in_shared(s.worker_sums.in(), block).gpu_threads(s.worker);
  in_registers(s.worker_sums, {s.worker_sums.in(), s.worker});
  in_registers(s.terms, {s.worker_sums, s.term.y});
}

void schedule_gpu(TileStages& s, const Knobs& knobs, Passes& passes) {
  const LoopLevel block(s.output, s.store.z);
  never_on_host(s.output);
  s.output.update().allow_race_conditions().unroll(s.store.x).gpu_threads(s.store.y).gpu_blocks(
      s.store.z);
  kept_by_threads(s.fetched, block);
  striped_in_shared(s.loaded, block, knobs.workers);
  kept_by_threads(s.running, block);
  s.prefix.schedule_in_block(block);

  const Var x = s.sums.args()[0];
  const Var thread("thread");
  in_shared(s.sums, block)
      .split(x, thread, x, knobs.items, TailStrategy::RoundUp)
      .unroll(x)
      .gpu_threads(thread);
  passes.ask(keep_thread_registers());
  passes.ask(drop_idle_barriers());
}

}  // namespace sylvite::scan
