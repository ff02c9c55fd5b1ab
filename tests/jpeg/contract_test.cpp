// What the JPEG operator promises besides exactness.
#include <cmath>
#include <limits>
#include <numeric>

#include "tests/jpeg/trial.h"
#include "tests/support/backend_test.h"
#include "tests/support/guarded_tensor.h"

namespace sylvite::test {
namespace {

using Bytes = std::vector<std::uint8_t>;

class JpegContract : public BackendTest {
 protected:
  // Through host arrays. `change` amends the call.
  template <class T, class Change>
  std::vector<T> distorted(const std::vector<T>& input, const Shape& shape, int quality,
                           const Change& change) {
    std::vector<T> output(input.size());
    JpegDistort op{view(input.data(), shape), view(output.data(), shape), quality};
    change(op);
    context().run(op);
    return output;
  }
  template <class T>
  std::vector<T> distorted(const std::vector<T>& input, const Shape& shape, int quality) {
    return distorted(input, shape, quality, [](JpegDistort&) {});
  }

  Bytes noise(std::size_t count) {
    Bytes bytes(count);
    for (std::uint8_t& byte : bytes) byte = random_();
    return bytes;
  }

  std::mt19937 random_{7};
};

TEST_P(JpegContract, FlatGreyAtTheEndsOfTheQualityRange) {
  const Shape shape{16, 16, 3};
  for (const auto& [quality, level] : {std::pair{1, 160}, std::pair{100, 150}}) {
    EXPECT_EQ(distorted(Bytes(768, 150), shape, quality), Bytes(768, level));
    EXPECT_EQ(distorted(std::vector(768, 150.0F / 255), shape, quality),
              std::vector(768, static_cast<float>(level) / 255));
  }
}

TEST_P(JpegContract, RaggedSizesGetNoDarkEdge) {
  for (const Shape& shape : {Shape{33, 37, 3}, Shape{17, 15, 3}, Shape{1, 1, 3}}) {
    const Bytes flat(shape[0] * shape[1] * 3, 200);
    EXPECT_EQ(distorted(flat, shape, 50), flat);
  }
}

TEST_P(JpegContract, QualityAsScalarHostArrayAndDeviceArray) {
  const Shape shape{2, 20, 24, 3};
  const Bytes input = noise(2880);
  const Bytes expected = distorted(input, shape, 37);
  const std::vector<int> qualities{37, 37};
  const GuardedTensor on_device(context(), SYLVITE_INT32, {2});
  on_device.write(qualities);
  const GuardedTensor images(context(), SYLVITE_UINT8, shape);
  images.write(input);

  for (const Tensor& array : {view(qualities.data(), {2}), on_device.tensor()}) {
    const GuardedTensor output(context(), SYLVITE_UINT8, shape);
    JpegDistort op{images, output};
    op.qualities = array;
    context().run(op);
    EXPECT_EQ(output.read<std::uint8_t>(), expected);
  }
  EXPECT_EQ(on_device.read<int>(), qualities);
}

TEST_P(JpegContract, DeviceQualitiesAndRegionsAreClamped) {
  if (GetParam() == "cpu") GTEST_SKIP() << "the CPU's arrays are host arrays, and are checked";
  const Shape shape{2, 20, 24, 3};
  const Bytes input = noise(2880);
  const auto with = [&](const Tensor& qualities, const Tensor& regions) {
    return distorted(input, shape, 0, [&](JpegDistort& op) {
      op.qualities = qualities;
      op.regions = regions;
    });
  };
  constexpr int most = std::numeric_limits<int>::max();
  const std::vector<int> wild{-7, most, /* regions */ -3, 5, most, most, 99, -most, 0, -4};
  const std::vector<int> tame{1, 100, /* regions */ 0, 5, 24, 15, 23, 0, 1, 1};
  EXPECT_EQ(
      with(context().upload(view(wild.data(), {2})), context().upload(view(&wild[2], {2, 4}))),
      with(view(tame.data(), {2}), view(&tame[2], {2, 4})));
}

TEST_P(JpegContract, SameBytesEveryTime) {
  const Bytes input = noise(std::size_t{2} * 48 * 144 * 3);
  const std::vector<std::pair<Shape, sylvite_layout>> forms{{{2, 48, 144, 3}, SYLVITE_NHWC},
                                                            {{2, 3, 48, 144}, SYLVITE_NCHW},
                                                            {{6, 48, 144, 1}, SYLVITE_NHWC}};
  for (const auto& form : forms) {
    const auto run = [&] {
      return distorted(input, form.first, 30, [&](JpegDistort& op) { op.layout = form.second; });
    };
    const Bytes first = run();
    for (int repeat = 1; repeat < 200; ++repeat) ASSERT_EQ(run(), first);
  }
}

TEST_P(JpegContract, FloatsAreRoundedAndSaturatedFirst) {
  const float infinity = std::numeric_limits<float>::infinity();
  const std::vector<float> input{NAN,   -NAN,     -0.0F,        -3,           -infinity, 1e-40F,
                                 1.01F, infinity, 100.4F / 255, 100.6F / 255, 0.5F};
  std::vector<float> expected{0, 0, 0, 0, 0, 0, 255, 255, 100, 101, 128};
  for (float& level : expected) level /= 255;
  EXPECT_EQ(distorted(input, {11, 1, 1, 1}, 100), expected);

  // NaN, -1, infinity, 2, the smallest subnormal.
  const std::vector<std::uint16_t> halves{0x7e00, 0xbc00, 0x7c00, 0x4000, 0x0001};
  const auto as_halves = [](JpegDistort& op) {
    op.images.dtype = op.output.dtype = SYLVITE_FLOAT16;
  };
  EXPECT_EQ(distorted(halves, {5, 1, 1, 1}, 100, as_halves),
            (std::vector<std::uint16_t>{0, 0, 0x3c00, 0x3c00, 0}));
}

TEST_P(JpegContract, OneImageNeedsNoBatchDimension) {
  const Bytes input = noise(1500);
  EXPECT_EQ(distorted(input, {20, 25, 3}, 40), distorted(input, {1, 20, 25, 3}, 40));
  EXPECT_EQ(distorted(input, {30, 50}, 40), distorted(input, {1, 30, 50, 1}, 40));
}

TEST_P(JpegContract, HostViewsWithGapsKeepTheirGaps) {
  const Bytes rgba = noise(std::size_t{19} * 21 * 4);
  Bytes rgb;
  for (std::size_t i = 0; i < rgba.size(); i += 4) rgb.insert(rgb.end(), &rgba[i], &rgba[i + 3]);
  const Bytes colours = distorted(rgb, {19, 21, 3}, 60);
  Bytes expected(rgba.size(), 0);
  for (std::size_t i = 0; i < colours.size(); ++i) expected[(i / 3 * 4) + (i % 3)] = colours[i];

  const auto skip_alpha = [](JpegDistort& op) { op.images.shape[2] = op.output.shape[2] = 3; };
  EXPECT_EQ(distorted(rgba, {19, 21, 4}, 60, skip_alpha), expected);
}

TEST_P(JpegContract, MoreImagesThanAGridHolds) {
  // A single grey pixel survives quality 100.
  const Bytes pixels = noise(65600);
  EXPECT_EQ(distorted(pixels, {65600, 1, 1, 1}, 100), pixels);
}

TEST_P(JpegContract, ImagesMoreThan2GiBApart) {
  // Only the ends of these buffers are ever touched.
  constexpr std::int64_t gap = (std::int64_t{1} << 31) + 4099;
  std::vector<Array> buffers;
  try {
    for (int i = 0; i < 2; ++i) buffers.push_back(context().allocate(SYLVITE_UINT8, {gap + 1500}));
  } catch (const Error& error) {
    GTEST_SKIP() << error.what();
  }
  const auto image = [&](int buffer, int n) {
    Tensor tensor = view(buffers[buffer].tensor().data, SYLVITE_UINT8, {1, 20, 25, 3},
                         context().device().backend);
    tensor.byte_offset = n * gap;
    return tensor;
  };
  const Bytes input = noise(3000);
  Bytes output(3000);
  JpegDistort op{image(0, 0), image(1, 0), 40};
  op.images.shape[0] = op.output.shape[0] = 2;
  op.images.strides[0] = op.output.strides[0] = gap;

  for (const int n : {0, 1}) context().copy(view(&input[1500UL * n], {1, 20, 25, 3}), image(0, n));
  context().run(op);
  for (const int n : {0, 1}) context().copy(image(1, n), view(&output[1500UL * n], {1, 20, 25, 3}));
  EXPECT_EQ(output, distorted(input, {2, 20, 25, 3}, 40));
}

TEST_P(JpegContract, EmptyBatchSucceeds) {
  for (const Shape& shape : {Shape{0, 8, 8, 3}, Shape{2, 0, 8, 3}}) {
    const Tensor empty = view(nullptr, SYLVITE_UINT8, shape);
    EXPECT_NO_THROW(context().run(JpegDistort{empty, empty, 50}));
  }
}

TEST_P(JpegContract, WorkspaceIsAByteForEachStoredSample) {
  const auto workspace = [&](sylvite_subsampling subsampling) {
    const Tensor shape = view(nullptr, SYLVITE_FLOAT32, {2, 1088, 1920, 3});
    return context().workspace_size(JpegDistort{shape, shape, 50, subsampling});
  };
  constexpr std::size_t pixels = std::size_t{2} * 1088 * 1920;
  EXPECT_EQ(workspace(SYLVITE_SUBSAMPLING_420), pixels * 3 / 2);
  EXPECT_EQ(workspace(SYLVITE_SUBSAMPLING_422), pixels * 2);
  EXPECT_EQ(workspace(SYLVITE_SUBSAMPLING_444), pixels * 3);
}

TEST_P(JpegContract, BadArgumentsAreNamedAndNothingIsWritten) {
  const GuardedTensor images(context(), SYLVITE_UINT8, {2, 8, 9, 3});
  const GuardedTensor output(context(), SYLVITE_UINT8, {2, 8, 9, 3});
  const auto refuses = [&](const std::string& words, const std::function<void(JpegDistort&)>& spoil,
                           sylvite_status status = SYLVITE_INVALID_ARGUMENT) {
    JpegDistort op{images, output, 50};
    spoil(op);
    EXPECT_TRUE(fails_with(status, words, [&] { context().run(op); })) << words;
  };
  const std::vector<int> qualities{50, 101};
  const std::vector<int> regions{0, 0, 9, 8, 1, 0, 9, 8};
  using Op = JpegDistort&;

  refuses("quality is 0", [](Op op) { op.quality = 0; });
  refuses("quality is 101", [](Op op) { op.quality = 101; });
  refuses("qualities[1] is 101", [&](Op op) { op.qualities = view(qualities.data(), {2}); });
  refuses("qualities must be int32[2]", [&](Op op) { op.qualities = view(qualities.data(), {1}); });
  refuses("regions[1]", [&](Op op) { op.regions = view(regions.data(), {2, 4}); });
  refuses("regions must be int32[2, 4]", [&](Op op) { op.regions = view(regions.data(), {8}); });
  refuses("as NCHW has 8", [](Op op) { op.layout = SYLVITE_NCHW; });
  refuses("does not match", [](Op op) { op.output.shape[1] = 7; });
  refuses("does not match", [](Op op) { op.output.dtype = SYLVITE_INT8; });
  refuses("images must have rank", [](Op op) { op.images.rank = 1; });
  refuses("not int16", [](Op op) { op.images.dtype = SYLVITE_INT16; });
  refuses("images has null data", [](Op op) { op.images.data = nullptr; });
  refuses("output overlaps images", [](Op op) { op.images = op.output; });
  refuses("elements overlap", [](Op op) { op.output.strides[0] = 0; });
  refuses("metal memory", [](Op op) { op.images.location = SYLVITE_METAL; });
  EXPECT_TRUE(output.untouched());
}

TEST_P(JpegContract, SizesPastTheLimitsAreRefused) {
  const auto plan = [&](DType dtype, const Shape& shape) {
    const Tensor tensor = view(nullptr, dtype, shape);
    return [=] { static_cast<void>(context().explain(JpegDistort{tensor, tensor, 50})); };
  };
  EXPECT_TRUE(fails_with(SYLVITE_LIMIT_EXCEEDED, "65500", plan(SYLVITE_UINT8, {65501, 1})));
  EXPECT_TRUE(
      fails_with(SYLVITE_LIMIT_EXCEEDED, "one image", plan(SYLVITE_FLOAT32, {16384, 16384, 3})));
}

SYLVITE_ON_EVERY_BACKEND(JpegContract);

}  // namespace
}  // namespace sylvite::test
