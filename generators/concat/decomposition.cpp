#include "generators/concat/decomposition.h"

#include <string>

#include "generators/compiler/extensions.h"
#include "generators/primitives/zero_padding.h"

namespace sylvite::concat {
namespace {

using namespace Halide;

struct Place {
  Expr column, row;
};

Place place_of(const Expr& unit, const Divisor& width, const Machine& machine) {
  const Expr row = width.divide(cast<uint32_t>(unit), machine);
  return {cast<int>(cast<uint32_t>(unit) - row * width.value), cast<int>(row)};
}

Expr within(const OutputImageParam& buffer, int dimension, const Expr& index) {
  return unsafe_promise_clamped(index, 0, buffer.dim(dimension).extent() - 1);
}

// A binary search among the slots [first, end). Only the array that holds the place is read.
// NOLINTNEXTLINE(misc-no-recursion): each level halves the slots.
Expr fetch(const RowInputs& in, int first, int end, const Var& word, const Place& place) {
  if (end - first == 1) {
    const ImageParam& array = in.arrays[first];
    const Expr column = first == 0 ? place.column : place.column - in.starts[first];
    return array(word, within(array, 1, column), within(array, 2, place.row));
  }
  const int middle = (first + end) / 2;
  return lazy_select(place.column < in.starts[middle], fetch(in, first, middle, word, place),
                     fetch(in, middle, end, word, place));
}

// Reads every array, at its last column if the place is outside it, and keeps one value. This takes
// more loads than the search, but no branch.
Expr fetch_from_all(const RowInputs& in, const Var& word, const Place& place) {
  Expr found;
  for (std::size_t slot = 0; slot < in.arrays.size(); ++slot) {
    const ImageParam& array = in.arrays[slot];
    const Expr column = slot == 0 ? place.column : place.column - in.starts[slot];
    const Expr unit =
        array(word, safe_index(column, array.dim(1).extent()), within(array, 2, place.row));
    found = slot == 0 ? unit : select(place.column < in.starts[slot], found, unit);
  }
  return found;
}

}  // namespace

RowStages define_rows(const RowInputs& in, int items, bool reads_all, const Machine& machine) {
  RowStages s;
  s.stride_is_rows = in.stride_is_rows;
  // Both sides of the selects give the same place. Where the stride is whole rows, the column does
  // not depend on the item, so a thread divides and searches the slots only once.
  const auto place_in = [&](const Expr& thread, const Expr& item) -> Place {
    const Place first = place_of(thread, in.width, machine);
    const Expr skipped_rows = min(item * in.rows_per_stride, in.rows - in.rows_per_stride);
    const Expr skipped =
        min(item * in.grid_size, in.rows * cast<int>(in.width.value) - in.grid_size);
    const Place any = place_of(thread + skipped, in.width, machine);
    return {select(s.stride_is_rows, first.column, any.column),
            select(s.stride_is_rows, first.row + skipped_rows, any.row)};
  };
  const Place source = place_in(s.thread, s.item);
  s.fetched(s.word, s.item, s.thread) =
      reads_all ? fetch_from_all(in, s.word, source)
                : fetch(in, 0, static_cast<int>(in.arrays.size()), s.word, source);

  // Two stores race only if they write the same unit to the same place.
  s.moves = RDom(0, items, 0, in.grid_size, "moves");
  const auto [column, row] = place_in(s.moves.y, s.moves.x);
  s.output(s.word, Var("column"), Var("row")) = undef(s.fetched.type());
  const OutputImageParam output = s.output.output_buffer();
  s.output(s.word, within(output, 1, column), within(output, 2, row)) =
      s.fetched(s.word, s.moves.x, s.moves.y);
  return s;
}

CopyStages define_copy(const ImageParam& array) {
  CopyStages s;
  for (int d = 0; d < strided_rank; ++d) s.at.emplace_back("index" + std::to_string(d));
  std::vector<Var> all{s.word};
  all.insert(all.end(), s.at.begin(), s.at.end());
  s.output(all) = array(all);
  return s;
}

}  // namespace sylvite::concat
