#include "schedules/match/schedule.h"

namespace sylvite::match {

using namespace Halide;

namespace {

constexpr auto guard = TailStrategy::GuardWithIf;

void one_thread_each(Stage stage, const VarOrRVar& index, const Knobs& knobs) {
  const VarOrRVar block("block", index.is_rvar);
  stage.split(index, block, index, knobs.threads, guard).gpu_threads(index).gpu_blocks(block);
}

Func in_vectors(Func words, const Var& word) {
  const Var lane("lane");
  return words.store_in(MemoryType::Register)
      .split(word, word, lane, 4, TailStrategy::RoundUp)
      .vectorize(lane)
      .unroll(word);
}

}  // namespace

void schedule_gpu(PackStages& s, const Spec& /*spec*/, const Knobs& knobs) {
  one_thread_each(s.output.unroll(s.word), s.row, knobs);
  s.words.compute_at(s.output, s.row)
      .store_in(MemoryType::Register)
      .bound_extent(s.row, 1)
      .unroll(s.word);
}

// A thread keeps its queries in registers. All threads read the same row at once, which the L1
// cache broadcasts, so there is no shared memory and no barrier.
void schedule_gpu(SearchStages& s, const Spec& /*spec*/, const Knobs& knobs) {
  const Var block("block");
  const Var thread("thread");
  const RVar step("step");
  s.output.split(s.query, thread, s.query, knobs.queries, TailStrategy::RoundUp)
      .split(thread, block, thread, knobs.threads, TailStrategy::RoundUp)
      .unroll(s.query)
      .gpu_threads(thread)
      .gpu_blocks(block, s.chunk);
  s.nearest.compute_at(s.output, thread).store_in(MemoryType::Register).unroll(s.query);
  s.nearest.update()
      .reorder(s.query, s.in_chunk.x)
      .split(s.in_chunk.x, s.in_chunk.x, step, knobs.unroll)
      .unroll(s.query)
      .unroll(step);
  in_vectors(s.query_words, s.word).compute_at(s.output, thread).unroll(s.query);
  in_vectors(s.row_words, s.word).compute_at(s.nearest, step);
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
  s.matches.gpu_single_thread();  // It stores nothing, but Halide would want host memory for it.
  s.count.gpu_single_thread();
}

}  // namespace sylvite::match
