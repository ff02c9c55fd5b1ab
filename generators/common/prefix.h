// What the scan and the sort are built from: padded tiles, and prefix sums within a tile.
//
// A tile is shared out among workers, which on a GPU are a block's threads. Sums are uint32.
#pragma once

#include <Halide.h>

#include <functional>
#include <string>

#include "generators/common/indexing.h"

namespace sylvite {

// Element `first + x` of `array` if `x` is below `length`, else `padding`, and then nothing is
// read.
inline Halide::Expr padded_read(const Halide::ImageParam& array, const Halide::Expr& first,
                                const Halide::Expr& x, const Halide::Expr& length,
                                const Halide::Expr& padding) {
  const Halide::Expr index = Halide::unsafe_promise_clamped(first + x, 0, array.width() - 1);
  return Intrinsics::lazy_select(x < length, array(index), padding);
}

// A Func of (k, worker, tile): the sum of that worker's first k terms, for k up to `count`.
inline Halide::Func running_sum(
    const std::string& name, int count,
    const std::function<Halide::Expr(Halide::Expr, Halide::Expr, Halide::Expr)>& term) {
  const Halide::Var k("k"), worker("worker"), tile("tile");
  const Halide::RDom step(0, count, name + "_step");
  Halide::Func sum(name);
  sum(k, worker, tile) = Halide::Expr(0U);
  sum(step + 1, worker, tile) = sum(step, worker, tile) + term(step, worker, tile);
  return sum;
}

// The exclusive prefix sum of one value from each worker, in two levels.
struct WorkerPrefix {
  static constexpr int group_size = 16;

  Halide::Func values;        // (member, group, tile)
  Halide::Func group_sums;    // (group, tile), with zeros before the first.
  Halide::Func earlier;       // (group, tile): the sum of the groups before it.
  Halide::Func within_group;  // A running sum for each group.
  Halide::Func sums;          // (member, group, tile)

  WorkerPrefix() = default;

  // `value` takes a worker and a tile.
  WorkerPrefix(const std::string& name, int workers,
               const std::function<Halide::Expr(Halide::Expr, Halide::Expr)>& value)
      : values(name + "_values"),
        group_sums(name + "_group_sums"),
        earlier(name + "_earlier"),
        sums(name + "_sums") {
    using namespace Halide;
    const Var member("member"), group("group"), tile("tile");
    const int groups = workers / group_size;
    values(member, group, tile) = value(group * group_size + member, tile);
    const auto value_at = [&](Expr k, Expr g, Expr t) -> Expr {
      return values(k, clamp(g, 0, groups - 1), t);
    };
    Expr group_sum = Expr(0U);
    for (int k = 0; k < group_size; ++k) group_sum += value_at(k, group, tile);
    group_sums(group, tile) = select(group < 0, 0, group_sum);

    const RDom back(1, groups, name + "_back");
    earlier(group, tile) += group_sums(group - back, tile);
    within_group = running_sum(name + "_within_group", group_size - 1, value_at);
    sums(member, group, tile) = earlier(group, tile) + within_group(member, group, tile);
  }

  // For the worker after the last, this is the total.
  [[nodiscard]] Halide::Expr before(const Halide::Expr& worker, const Halide::Expr& tile) const {
    return sums(worker % group_size, worker / group_size, tile);
  }
};

}  // namespace sylvite
