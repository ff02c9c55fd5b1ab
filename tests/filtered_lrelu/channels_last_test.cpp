#include "runtime/check/filtered_lrelu/stylegan3.h"
#include "tests/filtered_lrelu/trial.h"

namespace sylvite::test {
namespace {

constexpr std::size_t transposing_bound = 96 << 20;

TEST_P(FilteredLreluTest, EveryPassTakesChannelsLast) {
  // Layer 10 upsamples by 4, and float64 takes the generic path.
  for (const auto& [layer, dtype] :
       {std::pair{10, SYLVITE_FLOAT16}, {11, SYLVITE_FLOAT32}, {11, SYLVITE_FLOAT64}}) {
    SCOPED_TRACE(std::to_string(layer) + ", type " + std::to_string(dtype));
    reference::FilteredLrelu op = reference::stylegan3_layer(reference::Network::t, layer, 2).op;
    op.x_shape = {2, layer == 10 ? 9 : 35, 15, 13};
    op.clamp = 1.5;
    const Trial trial(context(), op, dtype, random, Arrangement::channels_last);
    trial.check_all();
    EXPECT_EQ(trial.explain_backward().find("so it is transposed") != std::string::npos,
              context().device().backend != SYLVITE_CPU && dtype != SYLVITE_FLOAT64);
  }
}

TEST_P(FilteredLreluTest, TheGenericPathTakesChannelsLast) {
  const reference::FilteredLrelu op{{2, 13, 9, 7},
                                    reference::random_taps({5}, random),
                                    reference::random_taps({2, 3}, random),
                                    3,
                                    2,
                                    {4, 1, -2, 3}};
  Trial(context(), op, SYLVITE_FLOAT16, random, Arrangement::channels_last).check_all();
}

// The reference is too slow for tensors that need several bands, so the planar kernel, which the
// other tests hold to the reference, stands in for it.
TEST_P(FilteredLreluTest, BandsOfChannelsLastTensorsGiveWhatPlanesDo) {
  if (context().device().backend == SYLVITE_CPU) GTEST_SKIP() << "a CPU transposes nothing";
  reference::FilteredLrelu op = reference::stylegan3_layer(reference::Network::t, 10, 1).op;
  op.x_shape = {1, 51, 451, 464};
  const FilteredLreluOptions options = op.prepared(context());
  constexpr DType dtype = SYLVITE_FLOAT16;
  const auto shapes = options.output_shapes(view(nullptr, dtype, op.x_shape));
  const auto last_plane = [&](const Tensor& tensor) {
    std::vector<std::uint16_t> bits(tensor.strides[0]);
    Tensor copy = tensor;
    copy.data = bits.data();
    copy.byte_offset = 0;
    copy.location = SYLVITE_CPU;
    context().copy(tensor, copy);
    return reference::last_plane(copy);
  };
  std::vector<std::uint16_t> samples(reference::count_of(op.x_shape));
  const Tensor on_host = view(samples.data(), dtype, op.x_shape);
  reference::fill_randomly(on_host, random);

  const Array x = context().allocate(dtype, op.x_shape);
  const Array y = context().allocate(dtype, shapes.y);
  const auto results = [&](const Tensor& x_view, const Tensor& y_view) {
    const Array signs = context().allocate(SYLVITE_UINT32, shapes.signs);
    FilteredLrelu forward{x_view, y_view, options};
    forward.signs = signs;
    EXPECT_LE(context().workspace_size(forward), transposing_bound);
    context().copy(on_host, x_view);
    context().run(forward);
    context().run(FilteredLreluBackward{y_view, signs, x_view, options});
    return std::pair{last_plane(y_view), last_plane(x_view)};
  };
  ASSERT_GT(2 * (samples.size() + reference::count_of(shapes.y)), transposing_bound);
  const auto planar = results(x, y);
  const auto banded = results(reference::channels_last(x), reference::channels_last(y));
  // A sum's order depends on the row's place in its tile, so the last bits may differ.
  EXPECT_LT(reference::relative_error(banded.first, planar.first), 1e-3) << "forward";
  EXPECT_LT(reference::relative_error(banded.second, planar.second), 1e-3) << "backward";
}

}  // namespace
}  // namespace sylvite::test
