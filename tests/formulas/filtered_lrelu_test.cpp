#include "sylvite/filtered_lrelu.hpp"

#include "generators/filtered_lrelu/algorithm.h"
#include "tests/formulas/formula_test.h"

namespace sylvite::test {

// The shape of a StyleGAN3 layer, which takes the fused kernels.
TEST_P(Formula, FilteredLrelu) {
  namespace formula = filtered_lrelu::formula;
  const auto x = random<float>({14, 11, 2}, -1, 1);
  const auto dx = random<float>({14, 11, 2}, -1, 1);
  const auto bias = random<float>({2}, -1, 1);
  const auto fu = random<float>({12}, -0.3F, 0.3F);
  const auto fd = random<float>({12}, -0.3F, 0.3F);
  const auto outer_product = [](const Buffer<float>& taps) {
    Buffer<float> square(taps.width(), taps.width());
    square.for_each_element([&](int i, int j) { square(i, j) = taps(i) * taps(j); });
    return input(square);
  };

  const FilteredLreluOptions options{
      {context(), tensor(fu)}, {context(), tensor(fd)}, 2, 2, {9, 8, 10, 11}, 1.5, 0.25, 0.5};
  const auto shapes = options.output_shapes(tensor(x, 4));
  const Buffer<float> y(static_cast<int>(shapes.y[3]), static_cast<int>(shapes.y[2]), 2);
  const auto dy = Buffer<float>::make_with_shape_of(y);
  const Array signs = context().allocate(SYLVITE_UINT32, shapes.signs);
  const FilteredLrelu forward{tensor(x, 4), tensor(y, 4), options, tensor(bias), signs};
  EXPECT_EQ(context().explain(forward).find("generic path"), std::string::npos);
  context().run(forward);
  context().run(FilteredLreluTangent{tensor(dx, 4), signs, tensor(dy, 4), options});

  const formula::Options same{
      outer_product(fu), outer_product(fd), 2, 2, 9, 8, 10, 11, 1.5F, 0.25F, 0.5F};
  const formula::Planes at{input(x), x.width(), x.height()};
  const formula::Planes change{input(dx), x.width(), x.height()};
  EXPECT_TRUE(gives(formula::filtered_lrelu(at, input(bias), same).samples, y, 1e-5));
  EXPECT_TRUE(gives(formula::tangent(at, input(bias), change, same).samples, dy, 1e-5));
}

}  // namespace sylvite::test
