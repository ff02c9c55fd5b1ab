// A task takes a tile. It ranks the tile in cache and then writes each digit's run in one go,
// which spares the memory 256 streams of single stores.
#include "schedules/common/prefix.h"
#include "schedules/sort/schedule.h"

namespace sylvite::sort {

using namespace Halide;

void schedule_cpu(CountStages& s, const Inputs& inputs) {
  const LoopLevel task(s.output, s.tile);
  s.output.bound(s.digit, 0, digit_values).parallel(s.tile);
  s.present.compute_at(task).store_in(MemoryType::Stack);
  s.tallies.compute_at(task).store_in(MemoryType::Stack).vectorize(s.tallies.args()[0]);
  branch_on_kind(s.tallies.update().reorder(s.key.x, s.key.z, s.key.y).unroll(s.key.z), inputs);
  s.digit_counts.compute_at(task).store_in(MemoryType::Stack);
  schedule_in_task(s.prefix, task);
}

void schedule_cpu(ScanStages& s, const Inputs& /*inputs*/) {
  s.output.bound(s.digit, 0, digit_values).bound(s.row, 0, chunk_rows + 1);
  for (Func running : {s.up_to, s.below}) running.compute_at(s.output, s.chunk);
}

void schedule_cpu(ScatterStages& s, const Inputs& inputs) {
  const LoopLevel task(s.output, s.store.w);
  branch_on_kind(s.output.update().allow_race_conditions().unroll(s.store.y).parallel(s.store.w),
                 inputs);
  s.remaining.compute_at(task);
  s.ranked.order.compute_at(task).update(0).unscheduled();
  branch_on_kind(s.ranked.order.update(1), inputs);
  s.shift.compute_at(task).store_in(MemoryType::Stack);
  s.top_shift.compute_at(task).store_in(MemoryType::Stack);
}

void schedule_cpu(PlainStages& /*s*/, const Inputs& /*inputs*/) {}

}  // namespace sylvite::sort
