// A thread owns a few rows of one column.
#include "schedules/skeleton/schedule.h"

namespace sylvite::skeleton {

using namespace Halide;

void schedule_gpu(Stages& s, const Spec& spec, const Knobs& knobs) {
  const Var thread("thread");
  const Var row("row");
  s.mean.tile(s.x, s.y, thread, row, knobs.threads, knobs.rows, TailStrategy::GuardWithIf)
      .reorder(row, thread)
      .unroll(row)
      .gpu_threads(thread)
      .gpu_blocks(s.x, s.y);
  if (!spec.generic()) s.total.update().unroll(s.window);
}

}  // namespace sylvite::skeleton
