// One axis of a FIR filter as a product with a banded matrix, for tensor cores.
//
// Filtering with the taps a, b, c and keeping every second output is a product with
//
//   a b c 0 0 0 0
//   0 0 a b c 0 0       Entry (output, input) is the tap with the index input - 2 * output.
//   0 0 0 0 a b c
//
// which is `Band("halve", {a, b, c}, {8, 16}, [](output, input) { return input - 2 * output; },
// warp)`. The index may be any function, so a band also takes up padding, phases and a change of
// order.
//
// A product sums along the rows of its fragments, so a band filters along the data's rows. It can
// leave the result transposed or not, so both axes of an image are filtered with no shuffle.
#pragma once

#include <Halide.h>

#include <functional>
#include <string>
#include <vector>

#include "generators/primitives/warp_matrix.h"

namespace sylvite {

class Band {
 public:
  using Expr = Halide::Expr;
  using TapIndex = std::function<Expr(const Expr& output, const Expr& input)>;
  struct Size {
    int outputs, inputs;  // Multiples of 8 and of 16.
  };

  // Each of `tap_pairs` holds two 16-bit taps, of at most 30. A tap outside them is zero.
  Band(const std::string& name, const std::vector<Expr>& tap_pairs, Size size,
       const TapIndex& index, const WarpMatrix& warp);

  // Filters 8 rows of 16 inputs into 16 outputs, as (output, row). The tiles count 16 each.
  [[nodiscard]] MatrixProduct transposing(const std::array<Fragment, 2>& data,
                                          const Expr& output_tile, int input_tile = 0) const;
  // Filters 16 rows of 16 inputs into 8 outputs, as (row, output). `output_block` counts 8.
  [[nodiscard]] MatrixProduct keeping_axes(const std::array<Fragment, 4>& data,
                                           const Expr& output_block, int input_tile = 0) const;

  // Builds the matrix once for a block of one warp, and keeps it in that warp's registers. The
  // schedule must ask for the keep_thread_registers pass.
  void schedule_in_warp(const Halide::LoopLevel& block);
  void schedule_whole();

 private:
  [[nodiscard]] Fragment at(const Expr& output_block, int input_block) const;

  Size size_;
  Halide::Func fragments_;  // (index, lane)
};

}  // namespace sylvite
