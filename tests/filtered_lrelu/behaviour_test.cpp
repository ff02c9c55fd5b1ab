#include <thread>

#include "runtime/check/filtered_lrelu/stylegan3.h"
#include "tests/filtered_lrelu/trial.h"
#include "tests/support/huge_tensor.h"

namespace sylvite::test {
namespace {

using reference::Network;
using reference::random_taps;

bool mentions(const std::string& text, const std::string& words) {
  return text.find(words) != std::string::npos;
}

bool is_fused(const std::string& explanation) {
  return !mentions(explanation, "generic") && mentions(explanation, "workspace: 0 bytes");
}

reference::FilteredLrelu small_layer(Network network, int index) {
  reference::FilteredLrelu op = reference::stylegan3_layer(network, index, 1).op;
  op.x_shape = {1, 2, 23, 26};
  op.clamp = 1.25;
  return op;
}

TEST_P(FilteredLreluTest, WithNoFiltersItIsALeakyReluOnHostArrays) {
  const std::vector<float> x{-1, 0.5, 4, INFINITY, -INFINITY};
  std::vector<float> y(x.size());
  context().run(FilteredLrelu{
      view(x.data(), {1, 1, 1, 5}), view(y.data(), {1, 1, 1, 5}), {{}, {}, 1, 1, 0, 2, 0.25, 3}});
  EXPECT_EQ(y, (std::vector<float>{-0.5, 1, 3, 3, -3}));
}

TEST_P(FilteredLreluTest, EveryStyleGan3LayerIsFusedAndRight) {
  for (const Network network : {Network::t, Network::r}) {
    for (int index = 0; index < reference::stylegan3_layers; ++index) {
      for (const DType dtype : {SYLVITE_FLOAT16, SYLVITE_BFLOAT16, SYLVITE_FLOAT32}) {
        SCOPED_TRACE(testing::Message() << "layer " << index << ", dtype " << dtype);
        const Trial trial(context(), small_layer(network, index), dtype, random);
        EXPECT_PRED1(is_fused, trial.explain_forward());
        EXPECT_PRED1(is_fused, trial.explain_forward_with_signs());
        EXPECT_PRED1(is_fused, trial.explain_backward());
        trial.check_forward();
        trial.check_forward_with_signs();
        trial.check_backward();
      }
    }
  }
}

// With every sample negative, no larger positive one hides an error on the slope's side.
TEST_P(FilteredLreluTest, ASlopeFarFromOneKeepsTheErrorBound) {
  reference::FilteredLrelu op = small_layer(Network::t, 1);
  op.clamp = INFINITY;
  for (float& tap : op.fu.values) tap = std::abs(tap);
  for (const DType dtype : {SYLVITE_FLOAT16, SYLVITE_BFLOAT16, SYLVITE_FLOAT32}) {
    for (const double slope : {1e-6, 1e-4, 1e-3, 1e-2, 0.2, 1e2, 1e3, 1e4, 1e6}) {
      SCOPED_TRACE(testing::Message() << "slope " << slope << ", dtype " << dtype);
      op.slope = slope;
      // The scale keeps both the input and the output among float16's normal numbers.
      Values samples = reference::random_values(reference::count_of(op.x_shape), dtype, random);
      for (double& sample : samples) sample = -(1 + std::abs(sample)) / std::sqrt(slope);
      const RealTensor x(context(), dtype, op.x_shape, Arrangement::dense, samples);
      const RealTensor y(context(), dtype, op.y_shape());
      context().run(FilteredLrelu{x, y, op.prepared(context())});
      EXPECT_TRUE(y.is_near(op.output(op.upsampled(x.values(), {}))));
    }
  }
}

TEST_P(FilteredLreluTest, AnApproximationIsUsedOnlyBelowTheTypesRounding) {
  if (GetParam() == "cpu") GTEST_SKIP() << "the CPU has no low-rank variants";
  const Context in_float32(context().device().id);
  in_float32.set_precision(SYLVITE_PRECISION_HIGHEST);
  const auto picked = [&](int layer, DType dtype) {
    const std::string text =
        Trial(in_float32, small_layer(Network::r, layer), dtype, random).explain_forward();
    return text.substr(text.find("using "));
  };
  EXPECT_PRED2(mentions, picked(10, SYLVITE_FLOAT16), "rank2");
  EXPECT_PRED2(mentions, picked(11, SYLVITE_FLOAT16), "rank3");
  EXPECT_PRED2(mentions, picked(10, SYLVITE_FLOAT32), "dense");
}

TEST_P(FilteredLreluTest, ATwoDimensionalFilterThatSeparatesRunsAsSeparable) {
  reference::FilteredLrelu op = small_layer(Network::t, 0);
  op.fd = {{2, 3}, {0.125, 0.25, 0.5, -0.0625, -0.125, -0.25}};
  const Trial trial(context(), op, SYLVITE_FLOAT32, random);
  EXPECT_PRED2(mentions, trial.explain_forward(), "_f32_none [");
  EXPECT_FALSE(mentions(trial.explain_forward(), "dense"));
  trial.check_all();
}

TEST_P(FilteredLreluTest, OddFactorsTakeTheGenericPathAndExplainWhy) {
  const reference::FilteredLrelu op{
      {1, 2, 9, 11}, random_taps({13}, random), random_taps({7}, random), 3, 2, 10};
  EXPECT_EQ(op.prepared(context()).output_shapes(view<float>(nullptr, op.x_shape)).y,
            (Shape{1, 2, 15, 18}));
  const Trial trial(context(), op, SYLVITE_FLOAT32, random);
  EXPECT_PRED2(mentions, trial.explain_forward(),
               "no fused variant of this build has up 3, down 2");
  trial.check_all();
}

TEST_P(FilteredLreluTest, AnyFactorsFiltersStridesAndType) {
  const auto between = [&](int low, int high) {
    return std::uniform_int_distribution(low, high)(random);
  };
  const auto any_taps = [&] {
    Shape shape(between(0, 2));
    for (std::int64_t& size : shape) size = between(1, 9);
    return random_taps(shape, random);
  };
  for (const Context& where : contexts()) {
    for (int round = 0; round < 64; ++round) {
      SCOPED_TRACE(round);
      reference::FilteredLrelu op{{between(1, 2), between(1, 3), between(1, 20), between(1, 20)},
                                  any_taps(),
                                  any_taps(),
                                  between(1, 5),
                                  between(1, 5)};
      op.padding = {between(-3, 12), 19, between(-3, 12), 19};
      op.clamp = 2;
      op.flip = between(0, 1) == 1;
      Trial(where, op, real_dtypes[round % 4], random, arrangements[round / 4 % 4], round % 3 != 0)
          .check_all();
    }
  }
}

TEST_P(FilteredLreluTest, APlaneLargerThanTheScratchIsDoneInBands) {
  reference::FilteredLrelu op{
      {1, 2, 500, 520}, random_taps({5}, random), random_taps({2, 3}, random), 3, 2, {4, 1, -2, 3}};
  op.clamp = 2;
  Trial(context(), op, SYLVITE_FLOAT64, random).check_all();
}

TEST_P(FilteredLreluTest, ScratchIsBoundedAndAFusedCallHasNone) {
  reference::FilteredLrelu op = reference::stylegan3_layer(Network::t, 0, 1).op;
  const auto workspace = [&](DType dtype, const Shape& shape) {
    op.x_shape = shape;
    return context().workspace_size(FilteredLrelu{
        view(nullptr, dtype, shape), view(nullptr, dtype, op.y_shape()), op.prepared(context())});
  };
  EXPECT_EQ(workspace(SYLVITE_FLOAT32, {1, 64, 512, 512}), 0U);
  EXPECT_LE(workspace(SYLVITE_FLOAT64, {1, 64, 512, 512}), (32U << 20) + 512);
  EXPECT_LE(workspace(SYLVITE_FLOAT64, {8, 64, 20000, 20000}), (32U << 20) + 512);
}

TEST_P(FilteredLreluTest, TheGenericPathStaysInsideTheStatedWorkspace) {
  const reference::FilteredLrelu op = small_layer(Network::t, 0);
  const Values x =
      reference::random_values(reference::count_of(op.x_shape), SYLVITE_FLOAT64, random);
  const RealTensor input(context(), SYLVITE_FLOAT64, op.x_shape, Arrangement::dense, x);
  const RealTensor y(context(), SYLVITE_FLOAT64, op.y_shape());
  const FilteredLrelu call{input, y, op.prepared(context())};
  const std::size_t bytes = context().workspace_size(call);
  const Array memory = context().allocate(SYLVITE_UINT8, {static_cast<std::int64_t>(bytes) + 256});
  std::vector<std::uint8_t> image(bytes + 256, 0xFD);
  const Tensor host = view(image.data(), {static_cast<std::int64_t>(image.size())});
  context().copy(host, memory);

  EXPECT_TRUE(fails_with(SYLVITE_WORKSPACE_TOO_SMALL, "workspace",
                         [&] { context().run(call, {memory.tensor().data, bytes - 1, ""}); }));
  context().run(call, {memory.tensor().data, bytes, ""});
  EXPECT_TRUE(y.is_near(op.output(op.upsampled(x, {}))));
  context().copy(memory, host);
  EXPECT_EQ(std::count(image.end() - 256, image.end(), 0xFD), 256);
}

TEST_P(FilteredLreluTest, MoreThan65535Planes) {
  for (const Shape& shape : {Shape{1, 65540, 1, 1}, Shape{21850, 3, 1, 1}}) {
    const reference::FilteredLrelu op{shape, {}, {}};
    const Trial trial(context(), op, SYLVITE_FLOAT32, random);
    trial.check_forward_with_signs();
    trial.check_backward();
  }
}

TEST_P(FilteredLreluTest, TensorsPast2GiB) {
  for (const auto filled : HugeTensor::ways_for(context().device())) {
    reference::FilteredLrelu op = small_layer(Network::t, 0);
    op.x_shape = {1, HugeTensor::planes_for(filled, 1600), 42, 42};
    const FilteredLreluOptions options = op.prepared(context());
    const HugeTensor x(context(), op.x_shape, filled);
    const HugeTensor y(context(), op.y_shape(), filled);
    const Array signs = context().allocate(SYLVITE_UINT32, options.output_shapes(x).signs);
    const Values plane =
        reference::random_values(op.x_shape[2] * op.x_shape[3], HugeTensor::dtype, random);
    const Values upsampled = op.upsampled(plane, {});
    x.write_last_plane(plane);

    context().run(FilteredLrelu{x, y, options, std::nullopt, signs});
    EXPECT_EQ(y.error_of_last_plane(op.output(upsampled)), "");
    context().run(FilteredLreluBackward{y, signs, x, options});
    EXPECT_EQ(x.error_of_last_plane(op.backward(op.output(upsampled), op.slopes(upsampled))), "");
  }
}

TEST_P(FilteredLreluTest, ANanReachesEveryOutputThatDependsOnItEvenThroughTheClamp) {
  for (const int layer : {10, 11, 13, 14}) {
    for (const DType dtype : real_dtypes) {
      reference::FilteredLrelu op = small_layer(Network::r, layer);
      op.x_shape = {1, 1, 40, 40};
      Values x = reference::random_values(1600, dtype, random);
      x[12 * 40 + 12] = NAN;
      const RealTensor y(context(), dtype, op.y_shape());
      context().run(FilteredLrelu{RealTensor(context(), dtype, op.x_shape, Arrangement::dense, x),
                                  y, op.prepared(context())});
      const Values expected = op.output(op.upsampled(x, {}));
      const Values actual = y.values();
      int lost = 0;
      for (std::size_t i = 0; i < actual.size(); ++i) {
        lost += std::isnan(expected[i]) && !std::isnan(actual[i]) ? 1 : 0;
      }
      EXPECT_EQ(lost, 0) << "layer " << layer << ", dtype " << dtype;
      EXPECT_FALSE(std::isnan(actual.back()));
    }
  }
}

TEST_P(FilteredLreluTest, TwoStreamsWithDifferentFiltersRunAtOnce) {
  const auto work = [&](int layer) {
    std::mt19937 own(layer);
    const Trial trial(Context(GetParam()), small_layer(Network::r, layer), SYLVITE_FLOAT32, own);
    for (int i = 0; i < 20; ++i) trial.check_forward();
  };
  std::thread other(work, 3);
  work(8);
  other.join();
}

TEST_P(FilteredLreluTest, AFilterServesContextsOtherThanItsOwn) {
  const reference::FilteredLrelu op = small_layer(Network::r, 3);
  const Values x =
      reference::random_values(reference::count_of(op.x_shape), SYLVITE_FLOAT32, random);
  const Context cpu("cpu");
  for (const auto& [maker, user] : {std::pair{cpu, context()}, {context(), cpu}}) {
    const RealTensor y(user, SYLVITE_FLOAT32, op.y_shape());
    user.run(FilteredLrelu{RealTensor(user, SYLVITE_FLOAT32, op.x_shape, Arrangement::dense, x), y,
                           op.prepared(maker)});
    EXPECT_TRUE(y.is_near(op.output(op.upsampled(x, {}))));
  }
}

TEST_P(FilteredLreluTest, BadArgumentsAreRefusedByNameAndNothingIsWritten) {
  const RealTensor x(context(), SYLVITE_FLOAT32, {1, 2, 4, 4});
  const RealTensor y(context(), SYLVITE_FLOAT32, {1, 2, 4, 4});
  const auto refused = [&](const std::string& words, const auto& spoil,
                           sylvite_status status = SYLVITE_INVALID_ARGUMENT) {
    FilteredLrelu call{x, y};
    spoil(call);
    EXPECT_TRUE(fails_with(status, words, [&] { context().run(call); })) << words;
  };
  const std::vector<float> host(64);
  refused("up is 0", [](auto& call) { call.options.up = 0; });
  refused("down is -1", [](auto& call) { call.options.down = -1; });
  refused("gain is 0", [](auto& call) { call.options.gain = 0; });
  refused("slope is -1", [](auto& call) { call.options.slope = -1; });
  refused("clamp is nan", [](auto& call) { call.options.clamp = NAN; });
  refused("would be empty: x's width", [](auto& call) { call.options.padding = {-2, 0}; });
  refused("y is float32[1, 2, 4, 4]; it must be float32[1, 2, 8, 8]",
          [](auto& call) { call.options.up = 2; });
  refused("rank 4", [](auto& call) { call.x.rank = 3; });
  refused("x is int32", [](auto& call) { call.x.dtype = SYLVITE_INT32; });
  refused("b is float32[3]", [&](auto& call) { call.b = view(host.data(), {3}); });
  refused("signs is",
          [&](auto& call) { call.signs = view(host.data(), SYLVITE_INT32, {1, 2, 4, 4}); });
  refused("y overlaps x", [](auto& call) { call.x = call.y; });
  refused(
      "x's width", [](auto& call) { call.options.padding = {INT32_MAX, 0}; },
      SYLVITE_LIMIT_EXCEEDED);
  EXPECT_TRUE(y.untouched());
}

TEST_P(FilteredLreluTest, AnEmptyBatchSucceeds) {
  const Tensor none = view<float>(nullptr, {0, 3, 4, 4});
  EXPECT_NO_THROW(context().run(FilteredLrelu{none, none}));
}

}  // namespace
}  // namespace sylvite::test
