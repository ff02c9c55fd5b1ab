#include "generators/concat/algorithm.h"

#include <string>

#include "generators/common/indexing.h"

namespace sylvite::concat {
namespace {

using namespace Halide;

struct Place {
  Expr column, row;
};

Place place_of(const Expr& unit, const Divisor& width, const Intrinsics& target) {
  const Expr row = width.divide(cast<uint32_t>(unit), target);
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
  return Intrinsics::lazy_select(place.column < in.starts[middle],
                                 fetch(in, first, middle, word, place),
                                 fetch(in, middle, end, word, place));
}

}  // namespace

RowStages define_rows(const RowInputs& in, const Spec& spec, int items, const Intrinsics& target) {
  RowStages s;
  s.one_column_a_hand = in.one_column_a_hand;
  // Both forms give the same place. The first lets a hand divide, and search the slots, only once.
  const auto place_in = [&](const Expr& hand, const Expr& item) -> Place {
    const Place first = place_of(hand, in.width, target);
    const Place any = place_of(hand + item * in.hands, in.width, target);
    return {select(s.one_column_a_hand, first.column, any.column),
            select(s.one_column_a_hand, first.row + item * in.rows_per_round, any.row)};
  };

  // Past the end it reads the last row again, so that no guard holds a load back.
  const Place source = place_in(s.hand, s.item);
  s.fetched(s.word, s.item, s.hand) =
      fetch(in, 0, spec.slots, s.word, {source.column, min(source.row, in.rows - 1)});

  // Each unit is dealt once, so no two stores race.
  s.dealt = RDom(0, items, 0, in.hands, "dealt");
  const auto [column, row] = place_in(s.dealt.y, s.dealt.x);
  s.dealt.where(is_index(row, in.rows));
  s.output(s.word, Var("column"), Var("row")) = undef(s.fetched.type());
  const OutputImageParam output = s.output.output_buffer();
  s.output(s.word, within(output, 1, column), within(output, 2, row)) =
      s.fetched(s.word, s.dealt.x, s.dealt.y);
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
