// A block is one warp, which walks down a run of steps of one strip. Within a step everything is
// unrolled and stays in registers. Only the results pass through shared memory, so that lanes can
// store neighbouring words of a row.
#include "generators/compiler/extensions.h"
#include "generators/primitives/placement.h"
#include "schedules/filtered_lrelu/schedule.h"

namespace sylvite::filtered_lrelu {

using namespace Halide;

void schedule_on_tensor_cores(TensorCoreStages& s, const Spec& spec, const Knobs& knobs,
                              Passes& passes) {
  const RVar step("step"), strip("strip"), run("run"), plane("plane");
  for (auto& [output, store] : s.outputs) {
    never_on_host(output);
    Stage stage = without_overlap(output);
    stage.rename(store[2], step)
        .rename(store[3], strip)
        .rename(store[4], run)
        .rename(store[5], plane);
    stage.gpu_threads(store[1]).gpu_blocks(strip, run, plane).never_partition_all();
    // The elements are seldom stored, so their loop stays a loop.
    if (&output != &s.outputs[1].func) stage.unroll(store[0]);
  }
  for (std::size_t i = 1; i < s.outputs.size(); ++i) {
    s.outputs[i].func.update().compute_with(s.outputs[0].func.update(), step);
  }
  const LoopLevel in_block(s.outputs[0].func, strip), in_step(s.outputs[0].func, step);

  for (Band& band : s.bands) band.schedule_in_warp(in_block);
  for (Func constant : {s.constants, s.bias_response}) {
    if (!constant.defined()) continue;
    kept_by_threads(constant, in_block).bound(s.lane, 0, warp_size);
    constant.bound_extent(s.strip, 1).bound_extent(s.plane, 1);
  }

  // With four words of padding, a row's words lie in different banks.
  const Var item = s.staged.args()[0];
  in_shared(s.staged, in_step)
      .bound(item, 0, spec.signs == Signs::write ? 3 : 2)
      .bound(s.across, 0, knobs.blocks)
      .bound(s.lane, 0, warp_size)
      .bound_extent(s.step, 1)
      .bound_extent(s.strip, 1)
      .bound_extent(s.plane, 1)
      .reorder_storage(s.lane, s.across, item)
      .bound_storage(s.lane, warp_size + 4)
      .unroll(item)
      .unroll(s.across)
      .gpu_threads(s.lane)
      .never_partition_all();

  // Read before the branches round the stores, these loads overlap each other.
  in_registers(s.taken, {s.outputs[0].func, s.outputs[0].store[1]});

  const LoopLevel in_lane(s.staged, s.lane);
  const auto unrolled = [&](Func stage, const LoopLevel& level) {
    for (const Var& each : stage.args()) stage.unroll(each);
    stage.compute_at(level).store_at(in_lane).store_in(MemoryType::Register).never_partition_all();
  };
  unrolled(s.loaded, in_lane);
  if (s.loaded_signs.defined()) unrolled(s.loaded_signs, in_lane);
  for (const Func& stage : s.in_registers) unrolled(stage, {s.results, Var::outermost()});
  unrolled(s.results, in_lane);

  passes.ask(compute_every_stage());
  passes.ask(keep_thread_registers());
  passes.ask(drop_idle_barriers());
  passes.ask(share_branches(s.loaded));
  passes.ask(compute_on_demand(s.results));
  passes.ask(carry_between_steps(step));
}

// The portable form is here to be tested and not to be fast, so each stage is computed whole.
void schedule_portably(TensorCoreStages& s) {
  for (Band& band : s.bands) band.schedule_whole();
  for (Func stage : {s.constants, s.bias_response, s.loaded, s.loaded_signs, s.results, s.staged}) {
    if (stage.defined()) stage.compute_root().never_partition_all();
  }
  for (Func stage : s.in_registers) stage.compute_root().never_partition_all();
  for (auto& [output, store] : s.outputs) output.update().never_partition_all();
}

}  // namespace sylvite::filtered_lrelu
