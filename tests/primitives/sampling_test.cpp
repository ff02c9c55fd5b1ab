// Zero padding and polyphase filters.
#include "generators/primitives/polyphase.h"
#include "generators/primitives/zero_padding.h"
#include "tests/compiler/model.h"

namespace sylvite::test {
namespace {

// `value` of x from -1 on, as float32.
std::vector<float> from_minus_one(int count, const std::function<Expr(const Expr&)>& value) {
  const Var x;
  Func row;
  row(x) = cast<float>(value(x - 1));
  const Buffer<float> result = realized(row, {count}, target_for("cpu"))[0];
  return {result.begin(), result.end()};
}

TEST(ZeroPadding, TheWorkedExample) {
  using Row = std::vector<float>;
  Row values{5, 6, 7};
  const ImageParam row = argument(Buffer<float>(values.data(), 3, 1));
  EXPECT_EQ(from_minus_one(5, [](const Expr& x) { return is_index(x, 3); }), (Row{0, 1, 1, 1, 0}));
  EXPECT_EQ(from_minus_one(5, [](const Expr& x) { return safe_index(x, 3); }),
            (Row{2, 0, 1, 2, 2}));
  EXPECT_EQ(from_minus_one(5, [&](const Expr& x) { return zero_extended(row, x, 0); }),
            (Row{0, 5, 6, 7, 0}));
}

// The indices past the end are so far out that a load there would crash.
TEST(ZeroPadding, APaddedReadLoadsNothingPastTheEnd) {
  std::vector<float> values{5, 6, 7};
  const ImageParam list = argument(Buffer<float>(values.data(), 3));
  const auto squared = [&](const Expr& x) {
    const Expr value = padded_read(list, 1, (x + 1) * 100000000, 2, -1.0F);
    return value * value;
  };
  EXPECT_EQ(from_minus_one(3, squared), (std::vector<float>{36, 1, 1}));
}

TEST_P(OnDevice, APaddedSampleHasItsChannelsBiasOnlyInsideThePlane) {
  Buffer<uint16_t> image(3, 2, 4), biases(2);
  image.for_each_element(
      [&](int x, int y, int p) { image(x, y, p) = float16_model.rounded(1 + x + 3 * y + 6 * p); });
  biases.for_each_element([&](int c) { biases(c) = float16_model.rounded(100 * (c + 1)); });
  const Var x, y, plane;
  const Expr bias = plane_bias(argument(biases), 1, plane, Element::f16, machine());
  Func padded;
  padded(x, y, plane) =
      padded_sample(argument(image), {x - 2, y - 2, plane}, bias, Element::f16, machine());
  if (is_gpu()) padded.gpu_blocks(y, plane).bound(x, 0, 7).gpu_threads(x);
  const Buffer<float> result = realized(padded, {7, 6, 4}, target())[0];
  result.for_each_element([&](int i, int j, int p) {
    const bool inside = i >= 2 && i < 5 && j >= 2 && j < 4;
    EXPECT_EQ(result(i, j, p),
              inside ? float16_model.value(image(i - 2, j - 2, p)) + 100 * (p % 2 + 1) : 0);
  });
}

TEST(Polyphase, IsAFilterOverSamplesWithZerosBetween) {
  const std::vector<float> taps{1, -2, 3, 5, -7};
  const auto source = [](auto i) { return i * i + 1; };
  for (const int up : {1, 2, 4}) {
    const std::vector<float> result = from_minus_one(12, [&](const Expr& x) {
      return interpolate({taps.begin(), taps.end()}, up, x + 1, source);
    });
    std::vector<float> upsampled;
    for (int i = 0; i < 20; ++i) {
      upsampled.insert(upsampled.end(), up - 1, 0);
      upsampled.push_back(static_cast<float>(source(i)));
    }
    std::vector<float> expected(result.size());
    for (std::size_t x = 0; x < expected.size(); ++x) {
      for (std::size_t k = 0; k < taps.size(); ++k) expected[x] += taps[k] * upsampled[x + k];
    }
    EXPECT_EQ(result, expected) << "up " << up;
  }
}

}  // namespace
}  // namespace sylvite::test
