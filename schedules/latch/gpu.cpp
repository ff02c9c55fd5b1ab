#include "schedules/common/tails.h"
#include "schedules/latch/schedule.h"

namespace sylvite::latch {
namespace {

using namespace Halide;

constexpr int warp = 32;

Func in_shared_memory(Func func, const LoopLevel& block) {
  return func.compute_at(block).store_in(MemoryType::GPUShared).never_partition_all();
}

Func in_registers(Func func, const LoopLevel& thread) {
  return func.compute_at(thread).store_in(MemoryType::Register);
}

}  // namespace

// No shared memory: the L1 cache serves the taps. A thread works out the taps' places and weights
// once for each of its columns and rows.
void schedule_gpu(ResampleStages& s, const Knobs& knobs) {
  const Var block_x("block_x"), block_y("block_y"), lane("lane"), strip("strip");
  s.resampled
      .tile(s.x, s.y, block_x, block_y, s.x, s.y, warp * knobs.columns, resample_rows,
            TailStrategy::RoundUp)
      .split(s.x, s.x, lane, warp)
      .split(s.y, strip, s.y, knobs.rows)
      .reorder(s.x, s.y, lane, strip)
      .unroll(s.x)
      .unroll(s.y)
      .gpu_threads(lane, strip)
      .gpu_blocks(block_x, block_y, s.plane)
      .never_partition_all();
}

// A block takes a tile. In each stage a thread walks down a column, and reuses what it has loaded.
void schedule_gpu(CornerStages& s, const Knobs& knobs) {
  const Var strip("strip"), turn("turn"), thread("thread");
  s.cells.fuse(s.x, s.y, thread).gpu_threads(thread).gpu_blocks(s.tile).never_partition_all();
  in_registers(s.best, {s.cells, thread});

  const LoopLevel block(s.cells, s.tile);
  const auto in_strips = [&](Func stage, int rows) {
    in_shared_memory(stage, block)
        .split(s.y, strip, s.y, rows, TailStrategy::RoundUp)
        .reorder(s.y, s.x, strip)
        .fuse(s.x, strip, thread)
        .split(thread, turn, thread, knobs.threads, guard)
        .reorder(turn, thread)
        .unroll(s.y)
        .gpu_threads(thread);
    return LoopLevel(stage, turn);
  };
  in_shared_memory(s.place, block);
  constexpr int half_of_the_pixels = tile_height / 2 + suppression_radius + response_radius;
  in_registers(s.place.in(s.pixels), in_strips(s.pixels, half_of_the_pixels));
  const LoopLevel response_strip = in_strips(s.response, knobs.rows);
  if (knobs.share_sums != 0) {
    in_registers(s.products, in_strips(s.column_sums, knobs.rows)).unroll(s.y);
  } else {
    in_registers(s.column_sums, response_strip).reorder(s.y, s.x).unroll(s.y).unroll(s.x);
    in_registers(s.products, {s.column_sums, s.x}).unroll(s.y);
  }
  in_registers(s.place.in(s.response), response_strip);
  in_registers(s.pixels.in(s.response), response_strip).unroll(s.x).unroll(s.y);
}

// A warp sums a point's disc, a column to each thread.
void schedule_gpu(KeypointStages& s, const Knobs& knobs) {
  const Var group("group");
  s.keypoints.split(s.point, group, s.point, knobs.points, guard)
      .unroll(s.field)
      .gpu_threads(s.point)
      .gpu_blocks(group)
      .never_partition_all();
  in_registers(s.moments, {s.keypoints, s.point}).update().unroll(s.columns);

  const Var thread("thread");
  const LoopLevel block(s.keypoints, group);
  in_shared_memory(s.corner, block).bound_extent(s.point, knobs.points).gpu_threads(s.point);
  Func shared = s.column_moments.in();
  in_shared_memory(shared, block)
      .bound_extent(s.point, knobs.points)
      .align_storage(s.x, warp + 1)
      .fuse(s.x, s.point, thread)
      .gpu_threads(thread);
  in_registers(s.column_moments, {shared, thread}).update().unroll(s.rows);

  const RVar ranks("ranks"), rank("rank");
  s.count.gpu_single_thread();
  s.count.update().allow_race_conditions().gpu_tile(s.boundary, ranks, rank,
                                                    2 * warp * knobs.points, guard);
}

void schedule_gpu(SelectionStages& s, const Knobs& knobs) {
  const Var group("group"), thread("thread");
  s.rewritten.gpu_tile(s.item, group, thread, knobs.threads, guard).never_partition_all();
  if (s.search.defined()) in_registers(s.search, {s.rewritten, thread}).update().unscheduled();
}

// A block takes a keypoint, and a thread makes a byte. Loading the patches from shared memory is
// what takes the time, so each load there gets several samples.
void schedule_gpu(DescribeStages& s, const Spec& spec, const Knobs& knobs) {
  const Var only("only"), group("group"), thread("thread");
  s.valid.gpu_tile(s.point, group, thread, 128, guard).never_partition_all();
  s.descriptors.split(s.byte, only, s.byte, max_bytes, guard)
      .reorder(s.byte, s.point, only)
      .gpu_threads(s.byte)
      .gpu_blocks(s.point, only)
      .never_partition_all();
  in_registers(s.bits, {s.descriptors, s.byte}).update().unroll(s.each_bit, knobs.unrolled);
  const LoopLevel bit(s.bits, s.each_bit);
  in_registers(s.patches, bit).unroll(s.bit);
  in_registers(s.contrast, bit).unroll(s.bit);
  if (knobs.word_pixels == 1) s.contrast.update().unroll(s.columns).unroll(s.bit);

  const LoopLevel block(s.descriptors, s.point);
  in_shared_memory(s.words, block)
      .align_storage(s.x, word_pitch)
      .reorder(s.y, s.x)
      .unroll(s.y)
      .gpu_threads(s.x);
  in_registers(s.window.in(), {s.words, s.x}).unroll(s.y);
  // Every thread works out the frame. Sharing it would cost a barrier, and Halide misplaces small
  // allocations beside 64-bit ones.
  const Func window_frame = s.frame.clone_in(s.window);
  in_registers(s.frame, {s.descriptors, s.byte});
  in_registers(window_frame, {s.words, s.x});
  if (spec.mode != Mode::pyramid) return;

  // A warp samples 8 x 4 points at a time: a rotated row of 32 would cross many more cache lines.
  const Var column("column"), row("row");
  in_shared_memory(s.window, block)
      .tile(s.x, s.y, column, row, 8, 8)
      .fuse(column, row, thread)
      .reorder(s.x, s.y, thread)
      .unroll(s.x)
      .gpu_threads(thread);
  if (knobs.unroll_window != 0) s.window.unroll(s.y);
  in_registers(window_frame, {s.window, thread});
}

}  // namespace sylvite::latch
