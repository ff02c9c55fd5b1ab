#include "generators/bias_act/spec.h"
#include "runtime/check/bias_act/reference.h"
#include "tests/support/backend_test.h"
#include "tests/support/huge_tensor.h"
#include "tests/support/real_tensor.h"

namespace sylvite::test {
namespace {

using reference::times;

constexpr int activations = SYLVITE_ACT_SWISH + 1;

class BiasActTest : public BackendTest {
 protected:
  struct Case {
    DType dtype;
    Shape shape;
    BiasActOptions options;
    int order = 0;
    Arrangement arrangement = Arrangement::dense;
    bool has_bias = true;
    std::string variant{};
  };

  Values draw(const Shape& shape, DType dtype) {
    return reference::random_values(reference::count_of(shape), dtype, random_);
  }

  static RealTensor run(const Context& where, const Case& c, const Values& x, const Values& b,
                        const std::array<Values, 2>& factors) {
    const auto tensor = [&](const Values& values) {
      return RealTensor(where, c.dtype, c.shape, c.arrangement, values);
    };
    const RealTensor bias(where, c.dtype, {static_cast<std::int64_t>(b.size())}, c.arrangement, b);
    const auto maybe = b.empty() ? std::nullopt : std::optional(bias.tensor());
    const RealTensor input = tensor(x);
    const RealTensor dy = tensor(factors[0]);
    const RealTensor ddx = tensor(factors[1]);
    RealTensor result = tensor({});
    const CallOptions forced{nullptr, 0, c.variant};
    if (c.order == 0) where.run(BiasAct{input, result, c.options, maybe}, forced);
    if (c.order == 1) where.run(BiasActBackward{input, dy, result, c.options, maybe}, forced);
    if (c.order == 2) {
      where.run(BiasActDoubleBackward{input, dy, ddx, result, c.options, maybe}, forced);
    }
    return result;
  }

  void check(const Context& where, const Case& c) {
    const Values x = draw(c.shape, c.dtype);
    const Values b = c.has_bias ? draw({c.shape[c.options.dim]}, c.dtype) : Values{};
    const std::array factors{draw(c.shape, c.dtype), draw(c.shape, c.dtype)};
    const std::int64_t stride =
        c.has_bias ? strides_for(c.shape, Arrangement::dense)[c.options.dim] : 1;
    Values expected = reference::bias_act(x, b, stride, c.options, c.order);
    for (int i = 0; i < c.order; ++i) expected = times(expected, factors[i]);
    EXPECT_TRUE(run(where, c, x, b, factors).is_near(expected))
        << c.variant << ", act " << c.options.act << ", dim " << c.options.dim;
  }

  // Each variant of the build, with each activation.
  template <class Body>
  static void for_each_case(const Context& where, const Body& body) {
    for (const BuiltVariant& variant : built_variants(where, "bias_act")) {
      const auto spec = SpecFields::parse<bias_act::Spec>(variant.spec);
      for (int act = 0; act < activations; ++act) {
        body(Case{reference::dtype_of(spec.type),
                  {},
                  static_cast<sylvite_activation>(act),
                  spec.order,
                  Arrangement::dense,
                  true,
                  variant.name},
             spec.layout == bias_act::Layout::flat);
      }
    }
  }

 private:
  std::mt19937 random_{3};
};

TEST_P(BiasActTest, EveryVariantAndActivation) {
  for (const Context& where : contexts()) {
    for_each_case(where, [&](Case c, bool flat) {
      for (int round = 0; round < 4; ++round) {
        c.shape = flat ? Shape{4, 3, 10, round % 2 == 0 ? 12 : 7} : Shape{2, 3, 5, 1 + 179 * round};
        c.arrangement = arrangements[flat ? round / 2 : round];
        c.options.dim = (round + c.options.act) % 4;
        c.options.clamp = round % 2 == 0 ? INFINITY : 0.9;
        c.has_bias = round != 3;
        check(where, c);
      }
    });
  }
}

TEST_P(BiasActTest, ExtremesAreRightAndNanPropagates) {
  const Values x{-3e4, -200, -30, -0x1p-13, 0x1p-13, 30, 200, NAN};
  const Values ones(x.size(), 1);
  for_each_case(context(), [&](Case c, bool /*flat*/) {
    c.shape = {8};
    c.options.clamp = 100;
    const Values actual = run(context(), c, x, {}, {ones, ones}).values();
    const Values expected = reference::bias_act(x, {}, 1, c.options, c.order);
    for (std::size_t i = 0; i + 1 < x.size(); ++i) {
      // Second derivatives pass through zero as a difference; float16 has no small numbers.
      const double smallest = c.dtype == SYLVITE_FLOAT16 ? 1e-4 : 1e-30;
      const double floor = c.order == 2 ? 0.1 : smallest;
      EXPECT_LE(reference::relative_error({actual[i]}, {expected[i]}, floor),
                reference::tolerance_of(c.dtype))
          << c.variant << ", act " << c.options.act << ", at " << x[i];
    }
    EXPECT_TRUE(std::isnan(actual.back())) << c.variant << ", act " << c.options.act;
  });
}

TEST_P(BiasActTest, AnyRank) {
  check(context(), {SYLVITE_FLOAT32, {}, SYLVITE_ACT_SWISH, 0, Arrangement::dense, false});
  for (int rank = 1; rank <= SYLVITE_MAX_RANK; ++rank) {
    for (const Arrangement arrangement : arrangements) {
      Case c{SYLVITE_FLOAT32, Shape(rank, 2), SYLVITE_ACT_LRELU, rank % 3, arrangement};
      c.options.dim = rank / 2;
      check(context(), c);
    }
  }
}

TEST_P(BiasActTest, TheGradientFollowsFromTheOutputForLeakyActivations) {
  for (const auto act : {SYLVITE_ACT_LINEAR, SYLVITE_ACT_RELU, SYLVITE_ACT_LRELU}) {
    for (const DType dtype : real_dtypes) {
      Case c{dtype, {8}, act};
      c.options.clamp = 0.9;  // The short types round it down.
      const Values x{-9, -2, -0.5, -0.25, 0, 0.25, 0.5, 4};
      const Values dy = draw(c.shape, dtype);
      const RealTensor dx(context(), dtype, c.shape);
      context().run(BiasActBackwardFromOutput{
          run(context(), c, x, {}, {}), RealTensor(context(), dtype, c.shape, c.arrangement, dy),
          dx, c.options});
      EXPECT_TRUE(dx.is_near(times(reference::bias_act(x, {}, 1, c.options, 1), dy)));
    }
  }
}

TEST_P(BiasActTest, TensorsPast2GiB) {
  for (const auto filled : HugeTensor::ways_for(context().device())) {
    const Shape shape{1, HugeTensor::planes_for(filled, 1600), 40, 40};
    const HugeTensor x(context(), shape, filled);
    const HugeTensor y(context(), shape, filled);
    const Values plane = draw({1600}, HugeTensor::dtype);
    const Values b = draw({shape[1]}, HugeTensor::dtype);
    x.write_last_plane(plane);
    context().run(
        BiasAct{x, y, SYLVITE_ACT_LRELU,
                RealTensor(context(), HugeTensor::dtype, {shape[1]}, Arrangement::dense, b)});
    EXPECT_EQ(
        y.error_of_last_plane(reference::bias_act(plane, {b.back()}, 1, SYLVITE_ACT_LRELU, 0)), "");
  }
}

TEST_P(BiasActTest, BadArgumentsAreRefusedByName) {
  const RealTensor x(context(), SYLVITE_FLOAT32, {2, 3});
  const RealTensor y(context(), SYLVITE_FLOAT32, {2, 3});
  const std::vector<float> b(3);
  const auto refused = [&](const std::string& words, const auto& spoil) {
    BiasAct call{x, y, {}, view(b.data(), {3})};
    spoil(call);
    EXPECT_TRUE(fails_with(SYLVITE_INVALID_ARGUMENT, words, [&] { context().run(call); })) << words;
  };
  refused("dim is 2", [](auto& call) { call.options.dim = 2; });
  refused("b is float32[3]; it must be float32[2]", [](auto& call) { call.options.dim = 0; });
  refused("clamp is -1", [](auto& call) { call.options.clamp = -1; });
  refused("gain is inf", [](auto& call) { call.options.gain = INFINITY; });
  refused("y is float32[2, 2]", [](auto& call) { call.y.shape[1] = 2; });
  EXPECT_TRUE(fails_with(SYLVITE_INVALID_ARGUMENT, "act must be linear, relu or lrelu", [&] {
    context().run(BiasActBackwardFromOutput{x, x, y, SYLVITE_ACT_SWISH});
  }));
  EXPECT_TRUE(y.untouched());
}

SYLVITE_ON_EVERY_BACKEND(BiasActTest);

}  // namespace
}  // namespace sylvite::test
