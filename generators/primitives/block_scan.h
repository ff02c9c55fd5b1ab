// Block scan: the exclusive prefix sum of one uint32 from each of a tile's workers, wrapping.
//
// It is a raking scan. The values are cut into segments, and one worker *rakes* each: it adds up
// its segment (the upsweep), adds the totals of the segments before it, and writes its segment's
// prefix sums from there (the downsweep). With segments of 2:
//
//   value             3  1    4  1    5  9
//   segment total       4       5      14
//   earlier segments    0       4       9
//   before(worker)    0  3    4  8    9 14      and before(6) is the total, 23
#pragma once

#include <Halide.h>

#include <functional>
#include <string>

namespace sylvite {

// A Func of (k, worker, tile): the sum of that worker's first k terms, for k up to `count`.
Halide::Func running_sum(
    const std::string& name, int count,
    const std::function<Halide::Expr(Halide::Expr, Halide::Expr, Halide::Expr)>& term);

class BlockScan {
 public:
  static constexpr int segment_length = 16;

  BlockScan() = default;
  // `value` takes a worker and a tile. `workers` must be a multiple of `segment_length`.
  BlockScan(const std::string& name, int workers,
            const std::function<Halide::Expr(Halide::Expr, Halide::Expr)>& value);

  // The sum of the values of the workers before this one. After the last, it is the total.
  [[nodiscard]] Halide::Expr before(const Halide::Expr& worker, const Halide::Expr& tile) const;

  // Places the scan in a GPU block, with its storage in shared memory. If the block has fewer
  // `threads` than the scan has workers, each thread stands in for several.
  void schedule_in_block(const Halide::LoopLevel& block, int threads = 0);
  // Keeps the scan's results in shared memory of their own, at a loop outside its block's. Halide
  // would otherwise alias these small buffers with a large one, and then allocate again for the
  // next large Func.
  void hoist_storage(const Halide::LoopLevel& outside);
  // Places it on a CPU task's stack.
  void schedule_in_task(const Halide::LoopLevel& task);

 private:
  int workers_ = 0;
  Halide::Func values_;          // (place in the segment, segment, tile)
  Halide::Func segment_totals_;  // (segment, tile), with zeros before the first.
  Halide::Func earlier_;         // (segment, tile): the sum of the segments before it.
  Halide::Func within_segment_;  // A running sum for each segment.
  Halide::Func sums_;            // (place in the segment, segment, tile)
};

}  // namespace sylvite
