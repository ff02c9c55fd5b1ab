#include "sylvite/match.hpp"

#include "generators/match/algorithm.h"
#include "tests/formulas/formula_test.h"

namespace sylvite::test {

// With so few bits set, ties and both outcomes of each test are common. `b` spans three chunks.
TEST_P(Formula, Match) {
  constexpr int queries = 70;
  const auto a = random<uint8_t>({5, queries}, 0, 7);
  const auto b = random<uint8_t>({5, 150}, 0, 7);
  const auto valid_a = random<uint8_t>({a.height()}, 0, 7);
  const auto valid_b = random<uint8_t>({b.height()}, 0, 7);
  for (const bool cross_check : {false, true}) {
    const Buffer<int> list(3, queries);
    const Buffer<int> count(1);
    context().run(Match{tensor(a), tensor(b), tensor(list), tensor(count), tensor(valid_a),
                        tensor(valid_b), 0.75, cross_check});
    EXPECT_GT(count(0), 5);
    EXPECT_TRUE(
        gives(match::formula::matches({input(a), input(valid_a)}, {input(b), input(valid_b)},
                                      {3, 4, 0}, Halide::cast<bool>(cross_check ? 1 : 0)),
              list));
  }
}

}  // namespace sylvite::test
