#include "schedules/match/schedule.h"

namespace sylvite::match {

using namespace Halide;

void schedule_cpu(PackStages& s, const Spec& /*spec*/, const Knobs& /*knobs*/,
                  const Target& /*target*/) {
  const Var task("task");
  s.output.unroll(s.word)
      .split(s.row, task, s.row, 4096, TailStrategy::GuardWithIf)
      .parallel(task)
      .never_partition_all();
  s.words.compute_at(s.output, s.row);
}

// Each lane is a query, and a row's words are broadcast to them.
void schedule_cpu(SearchStages& s, const Spec& /*spec*/, const Knobs& knobs, const Target& target) {
  const int lanes = target.natural_vector_size<uint32_t>();
  const Var task("task");
  s.output.split(s.query, task, s.query, knobs.queries, TailStrategy::RoundUp)
      .fuse(task, s.chunk, task)
      .parallel(task)
      .vectorize(s.query, lanes);
  s.nearest.compute_at(s.output, task).vectorize(s.query, lanes);
  s.nearest.update().reorder(s.query, s.in_chunk.x).vectorize(s.query, lanes);
  s.query_words.compute_at(s.output, task).reorder_storage(s.query, s.word);
}

void schedule_cpu(MergeStages& s, const Spec& /*spec*/, const Knobs& /*knobs*/,
                  const Target& /*target*/) {
  s.merged.compute_at(s.output, s.query);
}

void schedule_cpu(CompactStages& s, const Spec& /*spec*/, const Knobs& /*knobs*/,
                  const Target& /*target*/) {
  s.matches.update().reorder(s.field, s.queries.x).unroll(s.field);
}

}  // namespace sylvite::match
