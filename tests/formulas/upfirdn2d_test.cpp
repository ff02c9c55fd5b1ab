#include "sylvite/upfirdn2d.hpp"

#include "generators/upfirdn2d/algorithm.h"
#include "tests/formulas/formula_test.h"

namespace sylvite::test {

// The first two cases take variants of a fixed size, and the last the generic one.
TEST_P(Formula, Upfirdn2d) {
  using upfirdn2d::formula::Axis;
  const auto x = random<float>({13, 11, 2}, -1, 1);
  const auto taps = random<float>({4, 3}, -1, 1);
  const Filter filter(context(), tensor(taps));
  const std::tuple<Axis, Axis, bool> cases[]{{{2, 1, 2, 1}, {2, 1, 3, 0}, false},
                                             {{1, 2, 1, 2}, {1, 2, -1, 1}, true},
                                             {{3, 2, -2, 4}, {2, 3, 5, -1}, false}};
  for (const auto& [along_x, along_y, flip] : cases) {
    const Upfirdn2dOptions options{
        filter,
        {along_x.up, along_y.up},
        {along_x.down, along_y.down},
        {along_x.pad_before, along_x.pad_after, along_y.pad_before, along_y.pad_after},
        flip,
        1.5};
    const Shape shape = options.output_shape(tensor(x, 4));
    const Buffer<float> y(static_cast<int>(shape[3]), static_cast<int>(shape[2]), 2);
    context().run(Upfirdn2d{tensor(x, 4), tensor(y, 4), options});

    const auto expected = upfirdn2d::formula::upfirdn2d(
        {input(x), x.width(), x.height()}, {input(taps), along_x, along_y, flip, 1.5F});
    EXPECT_TRUE(gives(expected.samples, y, 1e-5));
  }
}

}  // namespace sylvite::test
