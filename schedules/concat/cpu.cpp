// A CPU has no launch to save, so each input is copied alone.
#include "schedules/concat/schedule.h"

namespace sylvite::concat {

using namespace Halide;

void schedule_cpu(CopyStages& s, const ImageParam& array, const Spec& spec, const Knobs& knobs,
                  const Target& target) {
  const int run_length = 2048 / spec.unit;
  const int lanes = target.natural_vector_size<uint8_t>() / spec.unit;
  const Var run("run");
  const Var task("task");
  const Var& column = s.at[0];
  const Var& row = s.at[1];
  const auto guard = TailStrategy::GuardWithIf;
  const OutputImageParam output = s.output.output_buffer();
  const auto in_tasks = [&](Stage stage, int first_outer, const Expr& runs) {
    for (int d = first_outer; d < strided_rank; ++d) stage.fuse(run, s.at[d], run);
    return stage.split(run, task, run, runs, guard).parallel(task).never_partition_all();
  };
  const auto along_rows = [&](Stage stage) {
    const Expr runs = knobs.task * run_length / clamp(output.dim(1).extent(), 1, run_length);
    return in_tasks(stage.split(column, run, column, run_length, guard), 1, runs);
  };

  // Short rows are walked down their columns, which keeps the inner loop long.
  Stage narrow = s.output.specialize(output.dim(1).extent() < lanes);
  narrow.split(row, run, row, run_length, guard).reorder(s.word, row, column, run);
  in_tasks(narrow, 2, knobs.task).unroll(s.word);

  const Expr gapless =
      array.dim(1).stride() == spec.words() && output.dim(1).stride() == spec.words();
  along_rows(s.output.specialize(gapless)).vectorize(column, lanes, guard).vectorize(s.word);
  along_rows(s.output).unroll(s.word);
}

}  // namespace sylvite::concat
