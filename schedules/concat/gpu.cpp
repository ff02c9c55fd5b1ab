#include "schedules/concat/schedule.h"

namespace sylvite::concat {

using namespace Halide;

// A thread is a hand. It loads all its items before it stores one, to keep enough bytes in flight.
void schedule_gpu(RowStages& s, const Spec& spec, const Knobs& knobs,
                  const BackendTraits& backend) {
  const RVar block("block");
  const RVar& thread = s.dealt.y;
  s.output.gpu_single_thread();  // It stores nothing, but Halide would want host memory for it.
  Stage store = s.output.update();
  store.allow_race_conditions()
      .reorder(s.word, s.dealt.x, thread)
      .unroll(s.dealt.x)
      .split(thread, block, thread, knobs.threads, TailStrategy::GuardWithIf)
      .gpu_threads(thread)
      .gpu_blocks(block)
      .never_partition_all();
  s.fetched.compute_at(s.output, thread)
      .store_in(MemoryType::Register)
      .bound_extent(s.item, knobs.items)
      .bound_extent(s.hand, 1)
      .unroll(s.item);
  if (spec.words() > 1) {
    store.vectorize(s.word);
    // Where a vector cannot be loaded in a branch, the driver's compiler merges the loads.
    if (backend.has_conditional_vectors) {
      s.fetched.vectorize(s.word);
    } else {
      s.fetched.unroll(s.word);
    }
  }
  // The widest units are bound by memory either way.
  if (spec.unit < widest_unit) store.specialize(s.one_column_a_hand);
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
