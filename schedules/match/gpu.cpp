#include "schedules/common/tails.h"
#include "schedules/match/schedule.h"

namespace sylvite::match {

using namespace Halide;

namespace {

void one_thread_each(Stage stage, const VarOrRVar& index, const Knobs& knobs) {
  const VarOrRVar block("block", index.is_rvar);
  stage.split(index, block, index, knobs.threads, guard).gpu_threads(index).gpu_blocks(block);
}

}  // namespace

void schedule_gpu(PackStages& s, const Spec& /*spec*/, const Knobs& knobs) {
  one_thread_each(s.output.unroll(s.word), s.row, knobs);
  s.words.compute_at(s.output, s.row)
      .store_in(MemoryType::Register)
      .bound_extent(s.row, 1)
      .unroll(s.word);
}

// A thread keeps its queries in registers, and the chunk passes through shared memory, from which
// all threads read the same row at once. Through the L1 cache, the search takes 1.5 times as long.
void schedule_gpu(SearchStages& s, const Knobs& knobs, Passes& passes) {
  const Var block("block");
  const Var thread("thread");
  const RVar batch("batch");
  const RVar row("row_in_batch");
  const RVar step("step");
  const Var lane("lane");
  const auto in_vectors = [&](Stage stage) {
    return stage.split(s.word, s.word, lane, 4, TailStrategy::RoundUp).vectorize(lane);
  };
  const auto in_threads = [&](Stage stage) {
    return stage.split(s.query, thread, s.query, knobs.queries, TailStrategy::RoundUp)
        .unroll(s.query)
        .gpu_threads(thread);
  };
  s.output.split(s.query, block, s.query, knobs.tile(), TailStrategy::RoundUp)
      .gpu_blocks(block, s.chunk);
  in_threads(s.output);
  in_threads(s.nearest.compute_at(s.output, block).store_in(MemoryType::Register));
  Func held = s.query_words.in();
  in_threads(held.compute_at(s.output, block).store_in(MemoryType::Register).unroll(s.word));
  in_vectors(s.query_words.compute_at(held, s.query).store_in(MemoryType::Stack)).unroll(s.word);
  in_threads(s.nearest.update())
      .split(s.in_chunk.x, batch, row, chunk_step)
      .split(row, row, step, knobs.unroll)
      .reorder(s.query, step, row, thread, batch)
      .unroll(step);

  in_vectors(s.row_words.compute_at(s.nearest, batch).store_in(MemoryType::GPUShared))
      .unroll(s.word)
      .gpu_threads(s.row);
  passes.ask(keep_thread_registers());
  passes.ask(drop_idle_barriers());
}

void schedule_gpu(MergeStages& s, const Spec& /*spec*/, const Knobs& knobs) {
  one_thread_each(s.output, s.query, knobs);
  s.merged.compute_at(s.output, s.query).store_in(MemoryType::Register).bound_extent(s.query, 1);
  // There are few threads, so each needs several loads in flight.
  s.merged.update().unroll(s.chunks.x, 8, guard);
}

void schedule_gpu(CompactStages& s, const Spec& /*spec*/, const Knobs& knobs) {
  one_thread_each(
      s.matches.update().allow_race_conditions().reorder(s.field, s.queries.x).unroll(s.field),
      s.queries.x, knobs);
  one_thread_each(s.count.update().allow_race_conditions(), s.queries.x, knobs);
  s.count.update().compute_with(s.matches.update(), s.queries.x);
  // The pure definitions are `undef` and store nothing. Left on the host, they would still make
  // Halide ask for a host copy of each output.
  s.matches.gpu_single_thread();
  s.count.gpu_single_thread();
}

}  // namespace sylvite::match
