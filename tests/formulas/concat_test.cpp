#include "sylvite/concat.hpp"

#include "generators/concat/algorithm.h"
#include "tests/formulas/formula_test.h"

namespace sylvite::test {

TEST_P(Formula, Concat) {
  for (const int dimension : {0, 1}) {
    std::vector<int> shape{5, 6, 70};
    std::vector<Halide::ImageParam> arrays;
    std::vector<Tensor> tensors;
    for (const int extent : {3, 1, 4}) {
      shape[dimension] = extent;
      const auto array = random<int>(shape, 0, 1 << 30);
      arrays.push_back(input(array));  // This keeps the memory alive.
      tensors.push_back(tensor(array));
    }
    shape[dimension] = 8;
    const Buffer<int> out(shape);
    context().run(Concat{tensors, tensor(out), -1 - dimension});
    EXPECT_TRUE(gives(concat::formula::joined(arrays, dimension), out));
  }
}

}  // namespace sylvite::test
