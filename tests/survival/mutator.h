// The values that the fuzzing tests draw, and what they accept in return.
#pragma once

#include <gtest/gtest.h>

#include <cfloat>
#include <cmath>
#include <random>

#include "sylvite/core.h"

namespace sylvite::test {

class Mutator {
 public:
  std::int64_t below(std::uint64_t end) { return static_cast<std::int64_t>(random_() % end); }
  std::int64_t among(std::initializer_list<std::int64_t> values) {
    return values.begin()[below(values.size())];
  }

  std::int64_t small_integer() {
    return below(2) == 0 ? below(6) - 1 : (std::int64_t{1} << below(9)) + below(3) - 1;
  }
  // Beside a power of two, where limits and overflows are.
  std::int64_t extreme_integer() {
    if (below(3) == 0) return small_integer();
    if (below(20) == 0) return among({INT64_MIN, INT64_MAX, INT32_MIN, -65536});
    return (std::int64_t{1} << (below(4) == 0 ? below(63) : below(34))) + below(3) - 1;
  }
  double extreme_real() {
    const double values[]{0, 1, 0.5, NAN, INFINITY, DBL_MAX, FLT_MAX, 1e39, DBL_TRUE_MIN, 1e-46};
    return values[below(std::size(values))] * static_cast<double>(among({-1, 1}));
  }

 private:
  std::mt19937_64 random_{static_cast<std::uint64_t>(
      GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 0)};
};

// Success, or a refusal of the arguments.
inline testing::AssertionResult is_handled(sylvite_status status) {
  if (status <= SYLVITE_LIMIT_EXCEEDED) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "status " << status << ": " << sylvite_last_error() << '\n';
}

}  // namespace sylvite::test
