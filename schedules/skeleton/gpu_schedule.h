// A block copies its tile of the image, with a halo round it, into shared memory. Each thread then
// computes one column of the tile.
#pragma once

#include "generators/skeleton/algorithm.h"
#include "schedules/common/tails.h"
#include "schedules/skeleton/knobs.h"

namespace sylvite::skeleton {

inline void schedule_gpu(Stages& s, const Spec& spec, const Knobs& knobs) {
  using namespace Halide;
  const Var thread("thread"), row("row"), step("step");
  s.mean.tile(s.x, s.y, thread, row, knobs.threads, knobs.rows, guard)
      .reorder(row, thread)
      .gpu_threads(thread)
      .gpu_blocks(s.x, s.y);

  // The halo makes a row wider than the block, so the threads copy it in steps.
  s.padded.compute_at(s.mean, s.x)
      .store_in(MemoryType::GPUShared)
      .bound_storage(s.x, knobs.threads + spec.halo())
      .bound_storage(s.y, knobs.rows + spec.halo())
      .split(s.x, step, thread, knobs.threads, guard)
      .reorder(step, s.y, thread)
      .gpu_threads(thread);

  if (!spec.takes_any_radius()) s.total.update().unroll(s.window.x).unroll(s.window.y);
}

}  // namespace sylvite::skeleton
