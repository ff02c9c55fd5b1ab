// A block takes a tile, and a thread is a worker. Items stay in their threads' registers while
// they are ranked, and pass through shared memory only to change hands.
#include "schedules/common/prefix.h"
#include "schedules/sort/schedule.h"

namespace sylvite::sort {
namespace {

using namespace Halide;

// A Func of (worker, tile).
void in_each_thread(Func value, const LoopLevel& block) {
  value.compute_at(block).store_in(MemoryType::Register).gpu_threads(value.args()[0]);
}

// Rows of teams are padded so that neighbouring threads meet no bank conflict, whether they are
// neighbouring members or neighbouring teams, and whatever pairs they look up.
Func counters_in_shared(Func counters, const LoopLevel& block, const Knobs& knobs) {
  const int teams = knobs.workers / team_size;
  return in_shared(counters, block).bound_storage(counters.args()[0], teams + (32 / team_size));
}

void schedule_split(Split& s, const LoopLevel& block, const Inputs& inputs, const Knobs& knobs) {
  const Var team = s.counts.args()[0], member = s.counts.args()[1], pair = s.counts.args()[2];
  const Var half = s.starts.args()[3];
  const Var thread("thread");
  kept_by_threads(s.held, block);
  branch_on_kind(kept_by_threads(s.nibbles, block), inputs);
  kept_by_threads(s.tally, block);
  kept_by_threads(s.notes, block);
  counters_in_shared(s.counts, block, knobs)
      .reorder(pair, member, team)
      .fuse(member, team, thread)
      .unroll(pair)
      .gpu_threads(thread);
  kept_by_threads(s.in_team, block);
  schedule_in_block(s.prefix, block);
  counters_in_shared(s.starts, block, knobs)
      .reorder(half, member, team, pair)
      .fuse(team, pair, thread)
      .unroll(half)
      .unroll(member)
      .gpu_threads(thread);
  // Every place is known before any item moves, so the items can overwrite the counters.
  kept_by_threads(s.places, block);
  in_shared(s.sorted, block)
      .update()
      .allow_race_conditions()
      .unroll(s.move.x)
      .gpu_threads(s.move.y);
}

}  // namespace

void schedule_gpu(CountStages& s, const Inputs& inputs, const Spec& spec, const Knobs& /*knobs*/) {
  const LoopLevel block(s.output, s.tile);
  s.output.bound(s.digit, 0, digit_values).gpu_threads(s.digit).gpu_blocks(s.tile);
  in_each_thread(s.present, block);
  in_shared(s.tallies, block).gpu_threads(s.digit);
  Stage count = s.tallies.update();
  // With no atomics each thread has counters of its own.
  (spec.atomics ? count.atomic() : count.allow_race_conditions())
      .unroll(s.key.x)
      .gpu_threads(s.key.z);
  branch_on_kind(in_registers(s.digits, {s.tallies, s.key.y}), inputs);
  if (!spec.atomics) in_shared(s.digit_counts, block).gpu_threads(s.digit);
  schedule_in_block(s.prefix, block);
}

void schedule_gpu(ScanStages& s, const Inputs& /*inputs*/, const Spec& /*spec*/,
                  const Knobs& /*knobs*/) {
  const Var group("group");
  s.output.bound(s.digit, 0, digit_values)
      .bound(s.row, 0, chunk_rows + 1)
      .split(s.digit, group, s.digit, 64)
      .reorder(s.row, s.digit, s.chunk, group)
      .unroll(s.row)
      .gpu_threads(s.digit)
      .gpu_blocks(s.chunk, group);
  in_registers(s.up_to, {s.output, s.digit});
  in_registers(s.below, {s.output, s.digit});
}

void schedule_gpu(ScatterStages& s, const Inputs& inputs, const Spec& spec, const Knobs& knobs) {
  const RVar grid("grid"), once("once");
  const LoopLevel block(s.output, once);
  never_on_host(s.output);
  s.output.update()
      .allow_race_conditions()
      .unroll(s.store.x)
      .gpu_threads(s.store.y)
      .split(s.store.z, grid, once, 1)
      .gpu_blocks(grid);
  in_each_thread(s.remaining, block);
  kept_by_threads(s.ranked.fetched, block);
  // With more words, LLVM would keep a 64-bit index for each item.
  if (spec.words == 1) {
    s.ranked.fetched.update().specialize(inputs.items.words[0].dim(0).stride() == 1);
  }
  striped_in_shared(s.ranked.loaded, block, knobs.workers);
  for (Split& split : s.ranked.splits) {
    schedule_split(split, block, inputs, knobs);
    // Memory of their own. Halide would give them a large Func's, and the next large one more.
    for (Func small : {split.prefix.group_sums, split.prefix.sums}) {
      small.hoist_storage(s.output, grid);
    }
  }

  // Read with the items, so that a block waits for memory once.
  const Var worker = s.fetched_shift.args()[1];
  kept_by_threads(s.fetched_shift, block).compute_with(s.ranked.fetched.update(1), worker);
  in_registers(s.top_shift, {s.fetched_shift, s.fetched_shift.args()[0]});
  striped_in_shared(s.shift, block, std::min(knobs.workers, digit_values));
  branch_on_kind(in_registers(s.moves, {s.output, s.store.y}), inputs);
}

void schedule_gpu(PlainStages& s, const Inputs& /*inputs*/, const Spec& /*spec*/,
                  const Knobs& /*knobs*/) {
  const Var block("block"), thread("thread");
  s.output.gpu_tile(s.output.args().back(), block, thread, 256, TailStrategy::GuardWithIf);
}

}  // namespace sylvite::sort
