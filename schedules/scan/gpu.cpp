// A block takes a tile. Memory bandwidth limits every step, so a thread issues all its loads before
// it uses any.
#include "generators/primitives/placement.h"
#include "schedules/scan/schedule.h"

namespace sylvite::scan {
namespace {

using namespace Halide;

void schedule_store(TileStages& s) {
  never_on_host(s.output);
  s.output.update().allow_race_conditions().unroll(s.store.x).gpu_threads(s.store.y).gpu_blocks(
      s.store.w);
}

struct Levels {
  LoopLevel loading, scanning, summing;
};

// In this order, the sums take the shared memory that the loaded tile had.
Levels levels_in(Phases& phases) { return {phases.next(), phases.next(), phases.next()}; }

void schedule_tile(TileStages& s, const Knobs& knobs, const Levels& at, Passes& passes) {
  kept_by_threads(s.fetched, at.loading);
  striped_in_shared(s.loaded, at.loading, knobs.workers);
  for (const Func& running : s.running) kept_by_threads(running, at.loading);
  for (BlockScan& prefix : s.prefix) prefix.schedule_in_block(at.scanning);

  const Var x = s.sums.args()[0];
  const Var thread("thread");
  const int words = static_cast<int>(s.running.size());
  in_shared(s.sums, at.summing)
      .split(x, thread, x, knobs.items * words, TailStrategy::RoundUp)
      .unroll(x)
      .gpu_threads(thread);
  passes.ask(keep_thread_registers());
  passes.ask(drop_idle_barriers());
}

}  // namespace

void schedule_gpu(ReduceStages& s, const Knobs& /*knobs*/, Passes& /*passes*/) {
  const Var thread("thread");
  const LoopLevel block(s.output, s.tile);
  s.output.split(s.tile, s.tile, thread, 1).gpu_threads(thread).gpu_blocks(s.tile);
  if (s.output.dimensions() == 2) s.output.unroll(s.output.args()[0]);
  in_shared(s.group_sums, block).gpu_threads(s.worker);
  in_shared(s.worker_sums.in(), block).gpu_threads(s.worker);
  in_registers(s.worker_sums, {s.worker_sums.in(), s.worker});
  in_registers(s.terms, {s.worker_sums, s.term.y});
}

void schedule_gpu(TileStages& s, const Knobs& knobs, Passes& passes) {
  schedule_store(s);
  const LoopLevel block(s.output, s.store.w);
  if (knobs.one_copy == 0) return schedule_tile(s, knobs, {block, block, block}, passes);
  Phases phases(s.output, s.store.z);
  schedule_tile(s, knobs, levels_in(phases), passes);
  for (BlockScan& prefix : s.prefix) prefix.hoist_storage(block);
}

// During the look-back, the tile waits in shared memory and holds no registers. So many
// blocks fit a multiprocessor, and the others keep the memory busy.
void schedule_gpu(SinglePassStages& s, const BackendTraits& backend, const Knobs& knobs,
                  Passes& passes) {
  schedule_store(s);
  Phases phases(s.output, s.store.z);
  const Levels at = levels_in(phases);
  s.tickets.schedule_in_block(at.loading);
  schedule_tile(s, knobs, at, passes);
  for (BlockScan& prefix : s.prefix) prefix.hoist_storage({s.output, s.store.w});
  s.look_back.schedule_in_block(at.scanning, phases.next());
  // On Vulkan, Halide gives each type its own shared array, so there are no gaps to make room for.
  if (backend.id != SYLVITE_VULKAN) passes.ask(pad_mixed_shared_memory());
}

void schedule_gpu(ClearStages& s, const Knobs& knobs, Passes& /*passes*/) {
  const Var block("block"), thread("thread");
  s.output.gpu_tile(s.output.args()[0], block, thread, knobs.workers, TailStrategy::GuardWithIf);
}

}  // namespace sylvite::scan
