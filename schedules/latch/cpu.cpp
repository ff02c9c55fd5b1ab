#include "schedules/common/tails.h"
#include "schedules/latch/schedule.h"

namespace sylvite::latch {
namespace {

using namespace Halide;

void in_tasks(Func output, const Var& item, const Knobs& knobs) {
  const Var task("task");
  output.split(item, task, item, knobs.task, guard).parallel(task).never_partition(task, item);
}

}  // namespace

// A row at a time. Only the levels that shrink need to gather.
void schedule_cpu(ResampleStages& s, const ImageParam& source, const Expr& resampling,
                  const Knobs& knobs, const Target& target) {
  const int lanes = target.natural_vector_size<uint16_t>();
  in_tasks(s.resampled, s.y, knobs);
  for (const int same_size : {0, opencv_blur}) {
    s.resampled.specialize(resampling == same_size).vectorize(s.x, lanes, guard);
  }
  s.resampled.vectorize(s.x, lanes / 2, guard);
  s.mirrored.compute_at(s.resampled, s.y).vectorize(s.x, lanes);
  s.down.compute_at(s.resampled, s.y);
  s.down.specialize(source.dim(0).stride() == 1).vectorize(s.x, lanes, guard);
}

void schedule_cpu(CornerStages& s, const Knobs& knobs, const Target& target) {
  in_tasks(s.cells, s.tile, knobs);
  const LoopLevel tile(s.cells, s.tile);
  s.place.compute_at(tile);
  s.pixels.compute_at(tile).vectorize(s.x, target.natural_vector_size<uint8_t>());
  for (Func stage : {s.products, s.column_sums, s.response}) {
    stage.compute_at(tile).vectorize(s.x, target.natural_vector_size<int>());
  }
  s.best.compute_at(s.cells, s.x);
}

void schedule_cpu(KeypointStages& s, const Knobs& knobs, const Target& target) {
  const int lanes = target.natural_vector_size<int>();
  in_tasks(s.keypoints.unroll(s.field), s.point, knobs);
  const LoopLevel point(s.keypoints, s.point);
  s.corner.compute_at(point);
  s.moments.compute_at(point);
  s.column_moments.compute_at(point).vectorize(s.x, lanes).update().vectorize(s.x, lanes);
  s.count.update().unscheduled();
}

// An item is far less work than a tile or a point, so a task takes many more of them.
void schedule_cpu(SelectionStages& s, const Knobs& knobs, const Target& /*target*/) {
  Knobs longer = knobs;
  longer.task *= 256;
  in_tasks(s.rewritten, s.item, longer);
  if (s.search.defined()) s.search.compute_at(s.rewritten, s.item).update().unscheduled();
}

// The window is floats, and a row of a patch is a vector.
void schedule_cpu(DescribeStages& s, const Spec& spec, const Knobs& knobs,
                  const Target& /*target*/) {
  constexpr int lanes = 8;
  in_tasks(s.descriptors, s.point, knobs);
  const LoopLevel point(s.descriptors, s.point);
  s.frame.compute_at(point);
  s.words.compute_at(point).vectorize(s.x, lanes);
  if (spec.mode == Mode::pyramid) s.words.unroll(s.x);
  s.patches.compute_at(point).vectorize(s.byte, lanes, TailStrategy::RoundUp);
  s.bits.compute_at(s.descriptors, s.byte).update().unscheduled();
  s.contrast.compute_at(s.bits, s.each_bit).update().atomic().vectorize(s.columns);
}

}  // namespace sylvite::latch
