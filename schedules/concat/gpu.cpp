#include "schedules/concat/schedule.h"

namespace sylvite::concat {

using namespace Halide;

// A thread loads all its items before it stores one, to keep enough bytes in flight.
void schedule_gpu(RowStages& s, const Spec& spec, const Tile& tile, const Target& target) {
  s.output.gpu_single_thread();  // It stores nothing, but Halide would want host memory for it.
  Stage store = s.output.update();
  store.allow_race_conditions()
      .reorder(s.word, s.dealt.x, s.dealt.y, s.dealt.z)
      .unroll(s.dealt.x)
      .gpu_threads(s.dealt.y)
      .gpu_blocks(s.dealt.z)
      .never_partition_all();
  s.fetched.compute_at(s.output, s.dealt.y)
      .store_in(MemoryType::Register)
      .bound_extent(s.item, tile.items)
      .unroll(s.item);
  if (spec.words() == 1) return;
  store.vectorize(s.word);
  // Only CUDA can branch round a vector; elsewhere the driver merges the loads.
  if (target.has_feature(Target::CUDA)) {
    s.fetched.vectorize(s.word);
  } else {
    s.fetched.unroll(s.word);
  }
}

void schedule_gpu(CopyStages& s, const Knobs& knobs) {
  const Var block("block");
  const Var& thread = s.at[0];
  for (int d = 1; d < strided_rank; ++d) s.output.fuse(thread, s.at[d], thread);
  s.output.unroll(s.word)
      .split(thread, block, thread, knobs.threads, TailStrategy::GuardWithIf)
      .gpu_threads(thread)
      .gpu_blocks(block)
      .never_partition_all();
}

}  // namespace sylvite::concat
