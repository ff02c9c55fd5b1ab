#include "generators/concat/algorithm.h"

#include <string>

namespace sylvite::concat {
namespace {

using namespace Halide;

struct Place {
  Expr column, row;

  Place(const Expr& position, const Divisor& width, const Intrinsics& target) {
    const Expr whole_rows = width.divide(cast<uint32_t>(position), target);
    column = cast<int>(cast<uint32_t>(position) - whole_rows * width.value);
    row = cast<int>(whole_rows);
  }
};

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

RowStages define_rows(const RowInputs& in, const Spec& spec, const Tile& tile,
                      const Intrinsics& target) {
  RowStages s;
  const auto position = [&](const Expr& item, const Expr& thread, const Expr& index) {
    return (index * tile.items + item) * tile.threads + thread;
  };
  // Past the end it is the last unit again, so that no guard holds a load back.
  const auto place_of = [&](const Expr& unit) {
    return Place(min(unit, in.units - 1), in.width, target);
  };
  s.fetched(s.word, s.item, s.thread, s.tile) =
      fetch(in, 0, spec.slots, s.word, place_of(position(s.item, s.thread, s.tile)));

  const int tile_units = tile.items * tile.threads;
  s.dealt = RDom(0, tile.items, 0, tile.threads, 0, (in.units - 1) / tile_units + 1, "dealt");
  const Expr destination = position(s.dealt.x, s.dealt.y, s.dealt.z);
  s.dealt.where(cast<uint32_t>(destination) < cast<uint32_t>(in.units));

  // Each position has a place of its own, so no two stores race.
  s.output(s.word, Var("column"), Var("row")) = undef(s.fetched.type());
  const OutputImageParam output = s.output.output_buffer();
  const Place place = place_of(destination);
  s.output(s.word, within(output, 1, place.column), within(output, 2, place.row)) =
      s.fetched(s.word, s.dealt.x, s.dealt.y, s.dealt.z);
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
