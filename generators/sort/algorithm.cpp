#include "generators/sort/algorithm.h"

namespace sylvite::sort::formula {

using namespace Halide;

namespace {

Expr less(const Expr& a, const Expr& b) {
  if (!a.type().is_float()) return a < b;
  return strict_float(!is_nan(a) && (is_nan(b) || a < b));
}

}  // namespace

Func bit_range(const Func& keys, int low_bit, int high_bit) {
  const Var i("i");
  Func bits("bit_range");
  bits(i) = (keys(i) & (keys.type().max() >> (keys.type().bits() - high_bit))) >> low_bit;
  return bits;
}

Func argsort(const Func& keys, const Expr& count, bool descending) {
  const Var i("i");
  const RDom j(0, count, "j");
  const auto precedes = [&](const Expr& a, const Expr& b) {
    return descending ? less(keys(b), keys(a)) : less(keys(a), keys(b));
  };

  // A key's rank is the number of keys that precede it, or are equal to it and come earlier.
  Func rank("rank");
  rank(i) = sum(select(precedes(j, i) || (j < i && !precedes(i, j)), 1, 0));

  Func order("order");
  order(i) = 0;
  order(clamp(rank(j), 0, count - 1)) = j;
  return order;
}

Func sorted(const Func& items, const Func& order, const Expr& count) {
  const Var i("i");
  Func result("sorted");
  result(i) = items(clamp(order(i), 0, count - 1));
  return result;
}

Func histogram(const Func& digits, const Expr& count) {
  const Var digit("digit");
  const RDom j(0, count, "j");
  Func counts("histogram");
  counts(digit) = sum(select(cast<int>(digits(j)) == digit, 1, 0));
  return counts;
}

}  // namespace sylvite::sort::formula
