#include "sylvite/bias_act.hpp"

#include "generators/bias_act/algorithm.h"
#include "tests/formulas/formula_test.h"

namespace sylvite::test {

TEST_P(Formula, BiasAct) {
  const auto x = random<float>({10, 4, 3}, -3, 3);
  const auto bias = random<float>({4}, -1, 1);
  const auto ones = random<float>({10, 4, 3}, 1, 1);
  const Buffer<float> y(10, 4, 3);
  Halide::Param<int> activation;
  for (int order = 0; order <= 2; ++order) {
    const Compiled formula(bias_act::formula::bias_act(input(x), input(bias),
                                                       {activation, 0.25F, 1.5F, 1.25F, 1}, order));
    for (int act = SYLVITE_ACT_LINEAR; act <= SYLVITE_ACT_SWISH; ++act) {
      BiasActOptions options(static_cast<sylvite_activation>(act));
      options.alpha = 0.25;
      options.gain = 1.5;
      options.clamp = 1.25;
      const Tensor in = tensor(x), one = tensor(ones), out = tensor(y), b = tensor(bias);
      if (order == 0) context().run(BiasAct{in, out, options, b});
      if (order == 1) context().run(BiasActBackward{in, one, out, options, b});
      if (order == 2) context().run(BiasActDoubleBackward{in, one, one, out, options, b});
      activation.set(act);
      EXPECT_TRUE(gives(formula, y, 2e-5)) << "activation " << act << ", order " << order;
    }
  }
}

}  // namespace sylvite::test
