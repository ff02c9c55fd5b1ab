#include "generators/match/algorithm.h"

#include "generators/match/spec.h"

namespace sylvite::match::formula {

using namespace Halide;

Expr passes_ratio_test(const Expr& best, const Expr& second, const Ratio& ratio) {
  return second == absent || best * ratio.denominator < second * ratio.numerator + ratio.slack;
}

Func matches(const Descriptors& a, const Descriptors& b, const Ratio& ratio,
             const Expr& cross_check) {
  const Var i("i");
  const Var j("j");
  const RDom byte(0, a.bytes.width(), "byte");
  const RDom in_a(0, a.bytes.height(), "in_a");
  const RDom in_b(0, b.bytes.height(), "in_b");

  Func distance("distance");
  distance(i, j) = select(a.valid(i) != 0 && b.valid(j) != 0,
                          sum(cast<int>(popcount(a.bytes(byte, i) ^ b.bytes(byte, j)))), absent);

  // argmin gives a tie to the lower index.
  Func nearest_in_b("nearest_in_b");
  Func nearest_in_a("nearest_in_a");
  nearest_in_b(i) = argmin(distance(i, in_b))[0];
  nearest_in_a(j) = argmin(distance(in_a, j))[0];

  const Expr row = clamp(nearest_in_b(i), 0, b.bytes.height() - 1);
  Func best("best");
  Func second("second");
  best(i) = distance(i, row);
  second(i) = minimum(select(in_b == row, absent, distance(i, in_b)));

  Func kept("kept");
  kept(i) = best(i) < absent && passes_ratio_test(best(i), second(i), ratio) &&
            (!cross_check || nearest_in_a(row) == i);

  Func kept_before("kept_before");
  kept_before(i) = sum(select(in_a < i && kept(in_a), 1, 0));

  const Var field("field");
  RDom match(0, a.bytes.height(), "match");
  match.where(kept(match));
  Func list("matches");
  list(field, Var("place")) = -1;
  list(field, clamp(kept_before(match), 0, a.bytes.height() - 1)) =
      mux(field, {match, nearest_in_b(match), best(match)});
  return list;
}

}  // namespace sylvite::match::formula
