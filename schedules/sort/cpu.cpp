// A task takes a tile. Digits, places and moves are loops of their own, so that each store's
// address is known early. A CPU that does not speculate past stores holds up every later load until
// it is.
#include "generators/primitives/placement.h"
#include "schedules/sort/schedule.h"

namespace sylvite::sort {

using namespace Halide;

void schedule_cpu(CountStages& s, const Inputs& inputs) {
  const LoopLevel task(s.output, s.tile);
  s.output.bound(s.digit, 0, digit_values).parallel(s.tile);
  s.present.compute_at(task).store_in(MemoryType::Stack);
  s.tile_histograms.compute_at(task)
      .store_in(MemoryType::Stack)
      .vectorize(s.tile_histograms.args()[0]);
  s.tile_histograms.update().reorder(s.key.x, s.key.z, s.key.y).unroll(s.key.z);
  branch_on_kind(in_registers(s.digits, {s.tile_histograms, s.key.y}).unroll(s.digits.args()[2]),
                 inputs);
  s.digit_counts.compute_at(task).store_in(MemoryType::Stack);
  s.prefix.schedule_in_task(task);
}

void schedule_cpu(ScanStages& s, const Inputs& /*inputs*/) {
  s.output.bound(s.digit, 0, digit_values).bound(s.row, 0, chunk_rows + 1);
  for (Func running : {s.up_to, s.below}) running.compute_at(s.output, s.chunk);
}

void schedule_cpu(ScatterStages& s, const Inputs& inputs) {
  const LoopLevel task(s.output, s.store.z);
  s.output.update().allow_race_conditions().parallel(s.store.z);
  s.remaining.compute_at(task).store_in(MemoryType::Stack);
  s.places.compute_at(task).update(0).unscheduled();
  s.places.update(1).unscheduled();

  Stage dense = s.digits.compute_at(task).specialize(inputs.items.words[0].dim(0).stride() == 1);
  branch_on_kind(dense.vectorize(s.digits.args()[0], 16, TailStrategy::RoundUp), inputs);
  s.shift.compute_at(task).store_in(MemoryType::Stack);
  s.top_shift.compute_at(task).store_in(MemoryType::Stack);
}

void schedule_cpu(PlainStages& /*s*/, const Inputs& /*inputs*/) {}

}  // namespace sylvite::sort
