// Concat as rows side by side, and as a copy between any strides.
#pragma once

#include <Halide.h>

#include <vector>

#include "generators/common/divisor.h"
#include "generators/concat/spec.h"

namespace sylvite::concat {

// Each buffer is (word, column, row).
struct RowInputs {
  std::vector<Halide::ImageParam> arrays;
  // The output's column at which each array starts; `width` for a slot that is not in use.
  std::vector<Halide::Expr> starts;
  Divisor width;
  Halide::Expr units;  // Of the output: width × rows.
};

// The output's units, counted along its rows, are dealt to a tile's threads like cards, so that
// neighbouring threads move neighbouring units however narrow the rows are.
struct Tile {
  int threads;
  int items;  // A thread's share.
};

struct RowStages {
  Halide::Var word{"word"}, item{"item"}, thread{"thread"}, tile{"tile"};
  Halide::Func fetched{"fetched"};
  Halide::Func output{"joined"};
  Halide::RDom dealt;  // item, thread, tile
};

RowStages define_rows(const RowInputs& inputs, const Spec& spec, const Tile& tile,
                      const Intrinsics& target);

struct CopyStages {
  Halide::Var word{"word"};
  std::vector<Halide::Var> at;
  Halide::Func output{"copied"};
};

CopyStages define_copy(const Halide::ImageParam& array);

}  // namespace sylvite::concat
