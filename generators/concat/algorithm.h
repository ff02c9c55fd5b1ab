// Concat as rows side by side, and as a copy between any strides.
#pragma once

#include <Halide.h>

#include <vector>

#include "generators/concat/spec.h"
#include "generators/primitives/divisor.h"

namespace sylvite::concat {

// Each buffer is (word, column, row).
struct RowInputs {
  std::vector<Halide::ImageParam> arrays;
  // The output's column at which each array starts; `width` for a slot that is not in use.
  std::vector<Halide::Expr> starts;
  Divisor width;
  Halide::Expr rows;
  // The output's units, counted along its rows, are dealt like cards into this many hands, so that
  // neighbouring hands hold neighbouring units however narrow the rows are. A round that would run
  // past the end starts earlier, and deals some units again.
  Halide::Expr hands;
  Halide::Expr one_column_a_hand;  // Whether `hands` is `rows_per_round` whole rows.
  Halide::Expr rows_per_round;
};

struct RowStages {
  Halide::Var word{"word"}, item{"item"}, hand{"hand"};
  Halide::Func fetched{"fetched"};
  Halide::Func output{"joined"};
  Halide::RDom dealt;  // item, hand
  Halide::Expr one_column_a_hand;
};

// With `reads_all`, a hand reads a unit of every array and keeps one, instead of searching.
RowStages define_rows(const RowInputs& inputs, int items, bool reads_all, const Machine& machine);

struct CopyStages {
  Halide::Var word{"word"};
  std::vector<Halide::Var> at;
  Halide::Func output{"copied"};
};

CopyStages define_copy(const Halide::ImageParam& array);

}  // namespace sylvite::concat
