// A second decomposition of filtered_lrelu, for tensor cores.
//
// The formula is y = down(activate(up(x + b))), where `up` and `down` are 2-D FIR filters. A filter
// that is a sum of products of a column and a row is a sum of two 1-D passes, and each pass is a
// product with a banded matrix (see banded_product.h). With capitals for upsampled axes, and each
// fragment written as (row, column):
//
//   input (y, x)  ->  wide (X, y)  ->  activated (X, Y)  ->  flat (y, X)  ->  output (y, x)
//              up along x     up along y, activate    down along y     down along x
//
// Each result is the next product's operand as it stands, so nothing leaves the registers. A warp
// walks down a strip of the output, 16 rows a step. Two things pass from one step to the next: the
// last rows of `wide`, and what the step's samples add to the first rows of the next `flat`.
//
// The values between the passes are 16-bit. The driver scales the taps so that they cannot
// overflow, and undoes that in the last pass. For exact signs, both upsampling passes split each
// tap and each sum into a high and a low part, which together have about 22 bits.
#pragma once

#include <Halide.h>

#include <array>
#include <vector>

#include "generators/filtered_lrelu/tensor_core_strip.h"
#include "generators/primitives/banded_product.h"

namespace sylvite::filtered_lrelu {

struct TensorCoreInputs {
  // The input as elements, (x, y, plane), and as words of two. The words are read if `paired` is 1,
  // for which every row must start on a word and have an even width.
  Halide::ImageParam elements, words;
  Halide::Expr paired;
  // Along each axis, input `first + i` meets sample s at the tap `up * i + delay - s`. The first
  // column is even.
  Halide::Expr first_word, first_row, delay_x, delay_y;

  // Pairs of 16-bit taps in correlation order, for each term. With exact signs the one upsampling
  // term is given in parts instead: the row's high and low, and the column's high, low, and high
  // over low_part_scale.
  using TapPairs = std::vector<Halide::Expr>;
  std::vector<TapPairs> up_rows, up_columns, down_rows, down_columns;

  // The activation is ratio * v + |v|, which is the leaky ReLU times ratio + 1. The ratio is a
  // float32 where Spec::activates_in_float32, and else a pair like `limit` and `input_scale`.
  Halide::Expr ratio;

  // Unless signs are read.
  Halide::ImageParam bias;
  Halide::Expr has_bias, limit;
  Halide::Expr input_scale;  // A half if there is a bias, so that the sum cannot overflow.

  // If signs are read: sample (x, y) finds its own at (x + sign_x, y + sign_y).
  Halide::ImageParam signs;  // y, word, plane
  Halide::Expr sign_x, sign_y;

  // Each strip is cut into runs of steps, one for each warp.
  Halide::Expr strips, runs, steps;
  Halide::Expr paired_output;  // As `paired`, for the two forms of the output.
};

struct TensorCoreStages {
  // `across` and `down` count blocks or tiles within a step of a strip. `half` is a result's upper
  // or lower fragment, and `block` one of a tile's two blocks of rows.
  Halide::Var across{"across"}, down{"down"}, half{"half"}, block{"block"}, term{"term"};
  Halide::Var lane{"lane"}, step{"step"}, strip{"strip"}, plane{"plane"};

  std::vector<Band> bands;
  // These two are the same for all steps. They are (index, lane, strip, plane).
  Halide::Func constants{"constants"};
  Halide::Func bias_response{"bias_response"};  // For exact signs: the bias, upsampled along x.

  // All of these end in (lane, step, strip, plane).
  Halide::Func loaded{"loaded"};              // (across, down)
  Halide::Func loaded_signs{"loaded_signs"};  // (across, down)
  // In the order of the passes, and only those that the spec has.
  std::vector<Halide::Func> in_registers;
  // (item, across): the two fragments of a block of 16x8 outputs, after its word of signs if there
  // is one. `staged` is a copy, from which lanes take what they store.
  Halide::Func results{"results"}, staged{"staged"};
  Halide::Func taken{"taken"};  // (item): the words that a lane stores.

  // The output as words and as elements, of which one is written, and the signs if they are.
  struct Output {
    Halide::Func func;
    Halide::RDom store;  // (item, lane, step, strip, run, plane)
  };
  std::vector<Output> outputs;
};

struct TensorCoreOptions {
  int blocks;        // The width of a strip.
  int lanes_across;  // How many lanes store neighbouring words of one row.
  bool loads_ahead;  // Whether a step loads the next step's input.
};

TensorCoreStages define_on_tensor_cores(const TensorCoreInputs& inputs, const Spec& spec,
                                        const TensorCoreOptions& options, const Machine& machine);

}  // namespace sylvite::filtered_lrelu
