// A task copies a band of rows with its edges, so that the sums are vectors with no clamp in them.
#include "schedules/common/tails.h"
#include "schedules/filter_each/schedule.h"

namespace sylvite::filter_each {

void schedule_cpu(Stages& s, const Knobs& knobs, const Halide::Target& target) {
  using namespace Halide;
  const int lanes = target.natural_vector_size<float>();
  const Var band("band"), plane("plane"), task("task"), group("group"), lane("lane");
  s.filtered.split(s.y, band, s.y, knobs.rows, guard)
      .split(s.x, group, s.x, lanes * knobs.vectors, guard)
      .fuse(s.channel, s.image, plane)
      .fuse(band, plane, task)
      .parallel(task)
      .never_partition_all();
  s.total.compute_at(s.filtered, group)
      .bound_extent(s.x, lanes * knobs.vectors)
      .vectorize(s.x, lanes)
      .update()
      .split(s.x, s.x, lane, lanes, round_up)
      .reorder(lane, s.x, s.tap.x, s.tap.y)
      .vectorize(lane)
      .unroll(s.x);
  s.padded.compute_at(s.filtered, task).never_partition_all();
}

}  // namespace sylvite::filter_each
