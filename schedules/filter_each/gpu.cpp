// A block copies its tile and a halo into shared memory. A thread sums a short column of outputs,
// several rows of the filter at a time, so that each sample that it loads serves several products.
#include "schedules/common/tails.h"
#include "schedules/filter_each/schedule.h"

namespace sylvite::filter_each {

void schedule_gpu(Stages& s, const Knobs& knobs) {
  using namespace Halide;
  const Var lane("lane"), strip("strip"), row("row"), tile("tile"), step("step");
  const int tile_height = knobs.rows * knobs.strips;
  s.filtered.tile(s.x, s.y, lane, row, tile_width, tile_height, guard)
      .split(row, strip, row, knobs.rows)
      .reorder(row, lane, strip)
      .unroll(row)
      .fuse(s.x, s.y, tile)
      .gpu_threads(lane, strip)
      .gpu_blocks(tile, s.channel, s.image)
      .never_partition_all();

  const RVar group("group"), member("member");
  s.total.compute_at(s.filtered, lane)
      .store_in(MemoryType::Register)
      .bound_extent(s.y, knobs.rows)
      .bound_extent(s.x, 1)
      .unroll(s.y)
      .update()
      .split(s.tap.y, group, member, knobs.unrolled, guard)
      .reorder(s.y, member, s.tap.x, group)
      .unroll(s.y)
      .unroll(member);

  s.padded.compute_at(s.filtered, tile)
      .store_in(MemoryType::GPUShared)
      .bound_storage(s.x, tile_width + max_taps - 1)
      .bound_storage(s.y, tile_height + max_taps - 1)
      .split(s.x, step, lane, tile_width, guard)
      .split(s.y, row, strip, knobs.strips, guard)
      .reorder(step, row, lane, strip)
      .gpu_threads(lane, strip)
      .never_partition_all();
}

}  // namespace sylvite::filter_each
