#include "schedules/concat/schedule.h"

namespace sylvite::concat {

using namespace Halide;

// A thread loads all its items before it stores one, to keep enough bytes in flight.
void schedule_gpu(RowStages& s, const Spec& spec, const Knobs& knobs,
                  const BackendTraits& backend) {
  const RVar block("block");
  const RVar& thread = s.moves.y;
  // The pure definition is `undef` and stores nothing. Left on the host, it would still make Halide
  // ask for a host copy of the output.
  s.output.gpu_single_thread();
  Stage store = s.output.update();
  store.allow_race_conditions()
      .reorder(s.word, s.moves.x, thread)
      .unroll(s.moves.x)
      .split(thread, block, thread, knobs.threads, TailStrategy::GuardWithIf)
      .gpu_threads(thread)
      .gpu_blocks(block)
      .never_partition_all();
  s.fetched.compute_at(s.output, thread)
      .store_in(MemoryType::Register)
      .bound_extent(s.item, knobs.items)
      .bound_extent(s.thread, 1)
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
  // With the widest units, memory limits the speed, so saving divisions gains nothing.
  if (spec.unit < widest_unit) store.specialize(s.stride_is_rows);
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
