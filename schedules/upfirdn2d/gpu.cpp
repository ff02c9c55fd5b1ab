// No shared memory: the L1 cache serves the few inputs that neighbouring threads share.
#include "schedules/upfirdn2d/schedule.h"

namespace sylvite::upfirdn2d {

using namespace Halide;

void schedule_gpu(Stages& s, const Spec& spec, const Knobs& knobs) {
  const Var strip("strip");
  const Var block("block");
  const Var thread("thread");
  const auto guard = TailStrategy::GuardWithIf;
  // Threads run on from one row into the next, so narrow planes waste none.
  const auto spread = [&](Stage stage, const Var& inner, const Var& middle, const Var& outer) {
    stage.fuse(inner, middle, thread)
        .split(thread, block, thread, knobs.threads, guard)
        .gpu_threads(thread)
        .gpu_blocks(block, outer)
        .never_partition_all();
  };
  s.filtered.compute_at(s.output, thread).store_in(MemoryType::Register).bound_extent(s.x, 1);

  if (spec.generic()) {
    const Expr channels_last = s.output.output_buffer().dim(2).stride() == 1;
    spread(s.output.specialize(channels_last).reorder(s.plane, s.x, s.y), s.plane, s.x, s.y);
    spread(s.output, s.x, s.y, s.plane);
    s.filtered.bound_extent(s.y, 1).bound_extent(s.plane, 1);
    return;
  }

  // A thread owns a strip of one column. The last strip moves up to stay whole where it can: behind
  // a guard on each row, the compiler issues the loads one row at a time, which halves the speed.
  const Var group("group");
  const auto in_strips = [&](Stage stage, TailStrategy last) {
    stage.split(s.y, group, s.y, spec.up, guard)
        .split(group, strip, group, knobs.rows / spec.up, last)
        .reorder(s.y, group, s.x, strip)
        .unroll(s.y)
        .unroll(group);
    spread(stage, s.x, strip, s.plane);
  };
  const Expr has_whole_strip = s.output.output_buffer().height() >= knobs.rows;
  in_strips(s.output.specialize(has_whole_strip), TailStrategy::ShiftInwards);
  in_strips(s.output, guard);
  const int rows = knobs.rows + spec.up - 1;
  s.filtered.bound_extent(s.y, rows).unroll(s.y);
  s.padded.compute_at(s.output, thread)
      .store_in(MemoryType::Register)
      .bound_extent(s.x, spec.taps / spec.up)
      .bound_extent(s.y, spec.down * (rows - 1) / spec.up + spec.taps / spec.up)
      .unroll(s.x)
      .unroll(s.y);
}

}  // namespace sylvite::upfirdn2d
