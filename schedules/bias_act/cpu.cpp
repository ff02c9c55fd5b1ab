// Runs of the innermost dimension pass through the stack, so that the arithmetic is vectorised
// whatever the strides.
#include "schedules/bias_act/schedule.h"

namespace sylvite::bias_act {

using namespace Halide;

void schedule_cpu(Stages& s, const Inputs& inputs, const Spec& spec, const Knobs& knobs,
                  const Target& target) {
  constexpr int run_length = 512;
  const int lanes = target.natural_vector_size(s.activated.type());
  const Var i = s.at[0];
  const Var run("run");
  const Var task("task");
  const auto guard = TailStrategy::GuardWithIf;
  const auto in_run = [&](Func stage) {
    return stage.compute_at(s.output, run).store_in(MemoryType::Stack).bound_storage(i, run_length);
  };
  const auto copy_vectors_if = [&](Func stage, const OutputImageParam& tensor, int stride) {
    stage.specialize(tensor.dim(0).stride() == stride).vectorize(i, lanes, guard);
  };

  s.output.split(i, run, i, run_length, guard);
  for (int d = 1; d < spec.rank(); ++d) s.output.fuse(run, s.at[d], run);
  s.output.split(run, task, run, knobs.task, guard).parallel(task).never_partition_all();

  copy_vectors_if(in_run(s.loaded[0]), inputs.input, 1);
  for (int k = 0; k < spec.order; ++k) {
    copy_vectors_if(in_run(s.loaded[k + 1]), inputs.factors[k], 1);
  }
  copy_vectors_if(in_run(s.bias), inputs.bias, 0);
  in_run(s.stored).vectorize(i, lanes, TailStrategy::PredicateLoads);
  in_run(s.activated).vectorize(i, lanes, TailStrategy::PredicateLoads);
  branch_on_curve(s, inputs, spec);
}

}  // namespace sylvite::bias_act
