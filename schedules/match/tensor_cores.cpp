// Warps work apart, and keep everything in registers. Those of a block read the same rows at about
// the same time, so most reads come from the first-level cache.
#include "generators/primitives/placement.h"
#include "generators/primitives/warp_exchange.h"
#include "schedules/match/schedule.h"

namespace sylvite::match {
namespace {

using namespace Halide;

// For an output that is written over (lane, warp).
LoopLevel store_by_warps(Func output, const RDom& store, const Knobs& knobs) {
  const RVar block("block"), warp("warp_in_block");
  never_on_host(output);
  output.update()
      .allow_race_conditions()
      .split(store.y, block, warp, knobs.threads / warp_size, TailStrategy::GuardWithIf)
      .gpu_threads(store.x, warp)
      .gpu_blocks(block)
      .never_partition_all();
  return {output, store.x};
}

Func unrolled_in_registers(Func stage, const LoopLevel& level) {
  for (const Var& each : stage.args()) stage.unroll(each);
  return stage.compute_at(level).store_in(MemoryType::Register);
}

// A copy of one descriptor's words, loaded as vectors.
void load_in_vectors(Func stage, const LoopLevel& level, int width) {
  const Var first = stage.args()[0], part("part");
  stage.compute_at(level)
      .store_in(MemoryType::Stack)
      .split(first, first, part, width, TailStrategy::RoundUp)
      .vectorize(part);
  for (const Var& each : stage.args()) stage.unroll(each);
}

}  // namespace

void schedule_gpu(PackBothStages& s, const Spec& /*spec*/, const Knobs& knobs) {
  const LoopLevel in_lane = store_by_warps(s.output, s.store, knobs);
  for (const Func& stage : {s.word, s.weight}) unrolled_in_registers(stage, in_lane);
}

void schedule_gpu(ProductSearchStages& s, const Spec& spec, const Knobs& knobs) {
  const RVar block("block"), warp("warp");
  never_on_host(s.output);
  s.output.update()
      .allow_race_conditions()
      .unroll(s.store.x)
      .split(s.store.z, block, warp, knobs.threads / warp_size, TailStrategy::GuardWithIf)
      .gpu_threads(s.store.y, warp)
      .gpu_blocks(block, s.store.w)
      .never_partition_all();
  const LoopLevel in_lane(s.output, s.store.y), in_batch(s.nearest, s.batches.x);
  unrolled_in_registers(s.combined, in_lane);
  unrolled_in_registers(s.nearest, in_lane);
  s.nearest.update().reorder(s.item, s.lane, s.tile, s.chunk, s.batches.x);
  for (const Var& each : s.nearest.args()) s.nearest.update().unroll(each);
  unrolled_in_registers(s.least, in_batch);
  load_in_vectors(s.query_words, in_lane, spec.words / 4);
  load_in_vectors(s.row_words, in_batch, spec.words / 4);
  load_in_vectors(s.labels, in_batch, 4);
}

void schedule_gpu(GroupMergeStages& s, const Spec& /*spec*/, const Knobs& knobs) {
  const LoopLevel in_lane = store_by_warps(s.output, s.store, knobs);
  unrolled_in_registers(s.own, in_lane);
  s.own.update().unroll(s.lane).unroll(s.warp);
  for (const Func& stage : s.in_registers) unrolled_in_registers(stage, in_lane);
}

// The portable forms are here to be tested and not to be fast, so each stage is computed whole.

void schedule_cpu(PackBothStages& s, const Spec& /*spec*/, const Knobs& /*knobs*/,
                  const Target& /*target*/) {
  for (Func stage : {s.word, s.weight}) stage.compute_root();
  s.output.update().unscheduled();
}

void schedule_cpu(ProductSearchStages& s, const Spec& /*spec*/, const Knobs& /*knobs*/,
                  const Target& /*target*/) {
  for (Func stage : {s.least, s.nearest, s.combined}) stage.compute_root();
  s.output.update().unscheduled();
}

void schedule_cpu(GroupMergeStages& s, const Spec& /*spec*/, const Knobs& /*knobs*/,
                  const Target& /*target*/) {
  s.own.compute_root();
  for (Func stage : s.in_registers) stage.compute_root();
  s.output.update().unscheduled();
}

}  // namespace sylvite::match
