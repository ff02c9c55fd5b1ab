// A 2-D filter as a sum of separable ones.
#pragma once

#include <vector>

namespace sylvite::detail {

struct Term {
  std::vector<float> column, row;
  // What this term and those before it leave of the filter: the sum of the absolute errors over
  // the sum of the absolute taps. It bounds the error of any output in the same proportion.
  double residual;
};

// The leading `count` terms of the singular value decomposition; fewer if they are exact.
std::vector<Term> separable_terms(const std::vector<float>& taps, int width, int count);

}  // namespace sylvite::detail
