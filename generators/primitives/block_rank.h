// Block rank: a stable sort of one tile by a 4-bit digit, with no atomics and no assumption about
// the width of a warp. A wider digit takes one BlockRank for each nibble, the lowest first.
//
// Each worker holds its items blocked (see placement.h), and counts their digits. An item's rank is
// the number of items with a lesser digit, plus those with the same digit that earlier workers
// hold, plus those that its own worker met before it. The first two terms are an exclusive prefix
// sum of the workers' counters, ordered by digit and then by worker. With two workers and digits 0
// to 2:
//
//                     worker 0    worker 1
//   digits            2  0  2     0  1  2
//   counts of 0 1 2   1  0  2     1  1  1
//   starts of 0 1 2   0  2  3     1  2  5
//   met before        0  0  1     0  0  0
//   ranks             3  0  4     1  2  5
#pragma once

#include <Halide.h>

#include <functional>
#include <string>
#include <vector>

#include "generators/compiler/machine.h"
#include "generators/primitives/block_scan.h"
#include "generators/primitives/nibble_counts.h"
#include "generators/shared/tiling.h"

namespace sylvite {

class BlockRank {
 public:
  // Takes an item's words, and gives a uint32 from 0 to 15.
  using DigitOf = std::function<Halide::Expr(const std::vector<Halide::Expr>& item)>;

  // `items` is a Func of (x, tile) whose value is one uint32 or a Tuple of them. The workers must
  // be a multiple of 32. With `wide`, the counters are shifted as one 64-bit integer, which is
  // quicker on NVIDIA's GPUs.
  BlockRank(const std::string& name, const Halide::Func& items, const DigitOf& digit_of,
            const Tiling& tiling, bool wide, const Machine& machine);

  // (x, tile): the items in order of their digits.
  [[nodiscard]] const Halide::Func& sorted() const { return sorted_; }
  // (item, worker, tile). A schedule may specialise it, once the rank is scheduled.
  [[nodiscard]] const Halide::Func& digits() const { return digits_; }

  // Places the rank in a GPU block of `tiling.workers` threads. The items stay in registers while
  // they are ranked, and the counters and `sorted` take turns in shared memory. `outside` is a loop
  // round the block's, as for BlockScan::hoist_storage. The schedule must ask for the
  // keep_thread_registers pass.
  void schedule_in_block(const Halide::LoopLevel& block, const Halide::LoopLevel& outside);

 private:
  [[nodiscard]] NibbleCounts counts_after(const Halide::Expr& met, const Halide::Expr& worker,
                                          const Halide::Expr& tile) const;
  void count_digits(const std::string& name, const Machine& machine);
  void scan_counters(const std::string& name);
  void move_items(const std::string& name);

  Tiling tiling_;
  bool wide_;
  Halide::Func blocked_;       // (item, worker, tile)
  Halide::Func digits_;        // (item, worker, tile)
  Halide::Func counting_;      // (items met, worker, tile): the worker's state; see State.
  Halide::Func packed_ranks_;  // (word, worker, tile): the items' ranks in the worker, and digits.
  Halide::Func counters_;  // (segment, place, pair, tile), where a worker is segment * 8 + place.
  Halide::Func raked_;     // A running sum of the counters, for each pair of each segment.
  BlockScan scan_;         // Over pairs, and within a pair over segments.
  Halide::Func starts_;    // (segment, place, pair, half, tile): a digit's first rank there.
  Halide::Func ranks_;     // (item, worker, tile)
  Halide::RDom move_;      // (item, worker)
  Halide::Func sorted_;
};

}  // namespace sylvite
