#include "generators/concat/algorithm.h"

namespace sylvite::concat::formula {

using namespace Halide;

Func joined(const std::vector<ImageParam>& arrays, int dimension) {
  const std::vector<Var> at(arrays.front().dimensions());
  const Var& index = at[dimension];

  // An index belongs to the last array that starts at or before it.
  Expr element;
  Expr start = 0;
  for (const ImageParam& array : arrays) {
    const Expr extent = array.dim(dimension).extent();
    std::vector<Expr> inside(at.begin(), at.end());
    inside[dimension] = clamp(index - start, 0, extent - 1);
    element = element.defined() ? select(index >= start, array(inside), element) : array(inside);
    start += extent;
  }

  Func result("joined");
  result(at) = element;
  return result;
}

}  // namespace sylvite::concat::formula
