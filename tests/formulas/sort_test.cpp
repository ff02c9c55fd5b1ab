#include "sylvite/sort.hpp"

#include "generators/sort/algorithm.h"
#include "tests/formulas/formula_test.h"

namespace sylvite::test {

// The formula takes quadratic time, so there are just enough keys for two of a GPU's tiles.
constexpr int key_count = 6000;

TEST_P(Formula, ArgsortOfFloats) {
  auto keys = random<float>({key_count}, -100, 100);
  const float equal_keys[]{0.0F, -0.0F, NAN, -NAN, INFINITY, -INFINITY, 1};
  for (int i = 0; i < key_count; i += 5) keys(i) = equal_keys[i % std::size(equal_keys)];
  const Buffer<int> order(key_count);
  for (const bool descending : {false, true}) {
    Argsort call{tensor(keys), tensor(order)};
    call.options.descending = descending ? 1 : 0;
    context().run(call);
    EXPECT_TRUE(gives(sort::formula::argsort(input(keys), key_count, descending), order));
  }
}

TEST_P(Formula, SortAndHistogramOfSomeBits) {
  using namespace sort::formula;
  const auto keys = random<uint32_t>({key_count}, 0, UINT32_MAX);
  const Buffer<uint32_t> result(key_count);
  Sort call{tensor(keys), tensor(result)};
  call.options.low_bit = 3;
  call.options.high_bit = 14;
  context().run(call);
  const Halide::Func order = argsort(bit_range(input(keys), 3, 14), key_count, false);
  EXPECT_TRUE(gives(sorted(input(keys), order, key_count), result));

  const Buffer<int> counts(64);
  context().run(Histogram{tensor(keys), tensor(counts), 5, 11});
  EXPECT_TRUE(gives(histogram(bit_range(input(keys), 5, 11), key_count), counts));
}

}  // namespace sylvite::test
