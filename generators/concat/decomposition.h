// Concat as rows side by side, and as a copy between any strides. The formula in algorithm.h is
//
//   output(…, i, …) = arrays[n](…, i - starts[n], …), for the last n with starts[n] <= i
//
// Concat never looks at a value, so the driver may regroup the bytes. It merges the axis and the
// dimensions inside it into columns, merges the outer ones into rows, and moves the widest unit of
// bytes that keeps every row aligned. That leaves one launch for many arrays:
//
//   output(column, row) = arrays[n](column - starts[n], row), with n found by binary search
//
// `define_rows` computes this in a grid-stride loop. With the output's units numbered in row-major
// order, thread t moves units t, t + grid_size, t + 2 × grid_size and so on, which are its items.
// So neighbouring threads move neighbouring units, however narrow the rows are. An iteration that
// would run past the end starts earlier and moves some units again, which saves a bounds check.
//
// An array whose strides do not merge like that is copied into its slice of the output by
// `define_copy`, as is every array on a CPU.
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
  Halide::Expr grid_size;  // In threads, so also the stride between a thread's items.
  // Whether that stride is `rows_per_stride` whole rows, so that a thread stays in one column.
  Halide::Expr stride_is_rows;
  Halide::Expr rows_per_stride;
};

struct RowStages {
  Halide::Var word{"word"}, item{"item"}, thread{"thread"};
  Halide::Func fetched{"fetched"};
  Halide::Func output{"joined"};
  Halide::RDom moves;  // item, thread
  Halide::Expr stride_is_rows;
};

// With `reads_all`, a thread reads a unit of every array and keeps one, instead of searching.
RowStages define_rows(const RowInputs& inputs, int items, bool reads_all, const Machine& machine);

struct CopyStages {
  Halide::Var word{"word"};
  std::vector<Halide::Var> at;
  Halide::Func output{"copied"};
};

CopyStages define_copy(const Halide::ImageParam& array);

}  // namespace sylvite::concat
