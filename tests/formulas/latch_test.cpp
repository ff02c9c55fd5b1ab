#include "sylvite/latch.hpp"

#include "generators/latch/algorithm.h"
#include "tests/formulas/formula_test.h"

namespace sylvite::test {

// The picture repeats across its width, so corners on the first level tie.
TEST_P(Formula, Detect) {
  const auto pattern = random<uint8_t>({8, 24}, 0, 255);
  Buffer<uint8_t> image(120, 96);
  image.for_each_element([&](int x, int y) { image(x, y) = pattern(x / 4 % 8, y / 4); });
  constexpr int max_keypoints = 600;
  const Buffer<float> keypoints(4, max_keypoints);
  const Buffer<int> count(1);
  context().run(Detect{tensor(image), tensor(keypoints), tensor(count), 12});
  EXPECT_GT(count(0), 50);
  EXPECT_LT(count(0), max_keypoints);
  EXPECT_TRUE(gives(latch::formula::detect(input(image), 12, max_keypoints), keypoints));
}

TEST_P(Formula, Latch) {
  constexpr int bytes = 8;
  constexpr int points = 16;
  const auto image = random<uint8_t>({120, 110}, 0, 255);
  auto keypoints = random<float>({4, points}, 20, 90);
  for (int point = 0; point < points; ++point) keypoints(3, point) *= 5;
  keypoints(0, 1) = NAN;
  LatchTable table = default_latch_table();
  const Buffer<int8_t> offsets(&table.triplets[0][0], 6, table.rows);

  for (const auto mode : {SYLVITE_LATCH_PYRAMID, SYLVITE_LATCH_UPRIGHT, SYLVITE_LATCH_OPENCV}) {
    const Buffer<uint8_t> descriptors(bytes, points);
    const Buffer<uint8_t> valid(points);
    context().run(
        Latch{tensor(image), tensor(keypoints), tensor(descriptors), tensor(valid), mode});
    EXPECT_GT(std::count(valid.begin(), valid.end(), 1), 3) << "mode " << mode;
    const auto expected = latch::formula::describe(input(image), input(keypoints), input(offsets),
                                                   static_cast<latch::Mode>(mode));
    EXPECT_TRUE(gives(expected.bytes, descriptors)) << "mode " << mode;
    EXPECT_TRUE(gives(expected.valid, valid)) << "mode " << mode;
  }
}

}  // namespace sylvite::test
