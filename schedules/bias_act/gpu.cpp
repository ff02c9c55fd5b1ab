// Memory bandwidth limits this operator, so in the flat layout a thread moves one 16-byte vector of
// each tensor.
#include "schedules/bias_act/schedule.h"

namespace sylvite::bias_act {

using namespace Halide;

void schedule_gpu(Stages& s, const Inputs& inputs, const Spec& spec, const Knobs& knobs) {
  const Var i = s.at[0];
  const Var block("block");
  const Var thread("thread");
  const bool flat = spec.layout == Layout::flat;
  const int elements = flat ? spec.lanes() : 1;
  const int words = flat ? spec.words() : 1;
  const auto in_thread = [&](Func stage, int count) {
    stage.compute_at(s.output, thread).store_in(MemoryType::Register).bound_extent(i, count);
    for (int d = 1; d < spec.rank(); ++d) stage.bound_extent(s.at[d], 1);
    return stage;
  };

  s.output.split(i, thread, i, words, TailStrategy::RoundUp).vectorize(i);
  for (int d = 1; d < spec.rank(); ++d) s.output.fuse(thread, s.at[d], thread);
  s.output.split(thread, block, thread, knobs.threads, TailStrategy::GuardWithIf)
      .gpu_threads(thread)
      .gpu_blocks(block)
      .never_partition_all();

  for (const Func& loaded : s.loaded) in_thread(loaded, words).vectorize(i);
  in_thread(s.bias, elements).unroll(i);
  if (flat) s.bias.specialize(s.one_bias_per_vector);
  in_thread(s.stored, words).unroll(i);
  in_thread(s.activated, elements).unroll(i);
  branch_on_curve(s, inputs, spec);
}

}  // namespace sylvite::bias_act
