// Schedules for generators/common/prefix.h. On a GPU they need keep_thread_registers.
#pragma once

#include <Halide.h>

#include "generators/common/prefix.h"

namespace sylvite {

// An output that starts undefined has a first stage that compiles to nothing. Halide still asks for
// host memory unless that stage is on the GPU.
inline void never_on_host(Halide::Func output) { output.gpu_blocks(output.args()[0]); }

inline Halide::Func in_shared(Halide::Func stage, const Halide::LoopLevel& block) {
  return stage.compute_at(block).store_in(Halide::MemoryType::GPUShared);
}

// Every loop is unrolled but those over a worker, a tile and the like, which follow the first.
inline Halide::Func in_registers(Halide::Func stage, const Halide::LoopLevel& level) {
  stage.compute_at(level).store_in(Halide::MemoryType::Register).unroll(stage.args()[0]);
  for (int i = 0; i < stage.num_update_definitions(); ++i)
    stage.update(i).unroll(stage.rvars(i)[0]);
  return stage;
}

// A Func of (k, worker, tile) whose values stay with the worker's thread across barriers.
inline Halide::Func kept_by_threads(Halide::Func stage, const Halide::LoopLevel& block) {
  const Halide::Var worker = stage.args()[1];
  in_registers(stage, block).gpu_threads(worker);
  for (int i = 0; i < stage.num_update_definitions(); ++i) stage.update(i).gpu_threads(worker);
  return stage;
}

// A Func of (x, tile) in shared memory, written by neighbouring threads at neighbouring places.
inline void striped_in_shared(Halide::Func stage, const Halide::LoopLevel& block, int threads) {
  const Halide::Var x = stage.args()[0];
  const Halide::Var row("row");
  in_shared(stage, block)
      .split(x, row, x, threads, Halide::TailStrategy::RoundUp)
      .reorder(row, x)
      .unroll(row)
      .gpu_threads(x);
}

inline void schedule_in_block(WorkerPrefix& prefix, const Halide::LoopLevel& block) {
  const Halide::Var member = prefix.values.args()[0];
  const Halide::Var group = prefix.values.args()[1];
  constexpr int padded = WorkerPrefix::group_size + 1;  // Each group starts in another bank.
  in_shared(prefix.values, block)
      .bound_storage(member, padded)
      .fuse(member, group, member)
      .gpu_threads(member);
  in_shared(prefix.group_sums, block).gpu_threads(group);
  in_shared(prefix.sums, block).bound_storage(member, padded).unroll(member).gpu_threads(group);
  in_registers(prefix.earlier, {prefix.sums, group});
  in_registers(prefix.within_group, {prefix.sums, group});
}

inline void schedule_in_task(WorkerPrefix& prefix, const Halide::LoopLevel& task) {
  for (Halide::Func stage : {prefix.group_sums, prefix.earlier, prefix.within_group, prefix.sums}) {
    stage.compute_at(task).store_in(Halide::MemoryType::Stack);
  }
}

}  // namespace sylvite
