// latch and detect against plain loops, and what they promise of awkward input.
#include <cmath>
#include <cstring>
#include <numeric>
#include <random>
#include <sylvite/latch.hpp>

#include "runtime/check/latch/reference.h"
#include "tests/support/backend_test.h"
#include "tests/support/guarded_tensor.h"

namespace sylvite::test {
namespace {

using reference::Descriptors;
using reference::Grey;
using reference::Keypoint;
using reference::Keypoints;
using reference::scene;
using Bytes = std::vector<std::uint8_t>;

constexpr std::array modes{SYLVITE_LATCH_PYRAMID, SYLVITE_LATCH_UPRIGHT, SYLVITE_LATCH_OPENCV};

LatchTable random_table(unsigned seed) {
  std::mt19937 random(seed);
  LatchTable table{SYLVITE_LATCH_MAX_BITS, {}};
  for (auto& triplet : table.triplets) {
    for (std::int8_t& offset : triplet) offset = static_cast<std::int8_t>(random() % 49) - 24;
  }
  return table;
}

Grey noise(int width, int height) {
  std::mt19937 random(1);
  Grey image(width, height);
  for (std::uint8_t& pixel : image.pixels) pixel = random();
  return image;
}

// With `awkward`, every tensor has gaps and starts off alignment, and the image is upside down in
// memory, column by column.
template <class Pixel>
GuardedTensor device_image(const Context& context, const Grey& image, bool awkward) {
  GuardedTensor tensor(context, dtype_of<Pixel>(), {image.height, image.width},
                       awkward ? Shape{-1, image.height + 3} : Shape{}, awkward ? 1 : 0);
  tensor.write(std::vector<Pixel>(image.pixels.begin(), image.pixels.end()));
  return tensor;
}

template <class Pixel = std::uint8_t>
Descriptors describe(const Context& context, const Grey& image, const Keypoints& points,
                     sylvite_latch_mode mode, const LatchTable* table = nullptr, int bytes = 64,
                     bool awkward = false) {
  const auto n = static_cast<std::int64_t>(points.size());
  const GuardedTensor pixels = device_image<Pixel>(context, image, awkward);
  const GuardedTensor keypoints(context, SYLVITE_FLOAT32, {n, 4},
                                awkward ? Shape{1, n + 1} : Shape{});
  const GuardedTensor descriptors(context, SYLVITE_UINT8, {n, bytes},
                                  awkward ? Shape{2 * bytes + 1, 2} : Shape{}, awkward ? 3 : 0);
  const GuardedTensor valid(context, SYLVITE_UINT8, {n}, {awkward ? 3 : 1});
  keypoints.write(points);
  context.run(Latch{pixels, keypoints, descriptors, valid, mode, table});
  EXPECT_EQ(pixels.read<Pixel>(), std::vector<Pixel>(image.pixels.begin(), image.pixels.end()));
  return {descriptors.read<std::uint8_t>(), valid.read<std::uint8_t>()};
}

Keypoints detect(const Context& context, const Grey& image, int room, int threshold = 0,
                 bool awkward = false, const Grey* mask = nullptr, bool spread = false) {
  const GuardedTensor keypoints(context, SYLVITE_FLOAT32, {room, 4},
                                awkward ? Shape{9, 2} : Shape{});
  const GuardedTensor count(context, SYLVITE_INT32, {1});
  const GuardedTensor pixels = device_image<std::uint8_t>(context, image, awkward);
  const GuardedTensor allowed = device_image<std::uint8_t>(context, mask ? *mask : image, awkward);
  context.run(Detect{pixels, keypoints, count, threshold,
                     mask ? std::optional<Tensor>(allowed) : std::nullopt, spread});
  Keypoints points = keypoints.read<Keypoint>();
  const int found = count.read<int>()[0];
  for (int i = 4 * found; i < 4 * room; ++i) EXPECT_TRUE(std::isnan(points.at(i / 4)[i % 4])) << i;
  points.resize(found);
  return points;
}

int total(const Bytes& flags) { return std::accumulate(flags.begin(), flags.end(), 0); }

class LatchTest : public BackendTest {
 protected:
  template <class Pixel = std::uint8_t>
  Bytes expect_reference(const Grey& image, const Keypoints& points, sylvite_latch_mode mode,
                         const LatchTable& table, int bytes = 64, bool awkward = false) const {
    const Descriptors expected = reference::latch(image, points, mode, table, bytes);
    for (const Context& each : contexts()) {
      const Descriptors found = describe<Pixel>(each, image, points, mode, &table, bytes, awkward);
      EXPECT_EQ(found.valid, expected.valid) << "mode " << mode;
      EXPECT_EQ(found.bytes, expected.bytes) << "mode " << mode << ", " << bytes << " bytes";
    }
    return expected.valid;
  }
};
SYLVITE_ON_EVERY_BACKEND(LatchTest);

TEST_P(LatchTest, EqualsTheReference) {
  const Grey image = scene(411, 333, 1);
  Keypoints points = reference::scattered_keypoints(image, 300, 0, 1);
  for (int step = -8; step < 48; ++step)
    points.push_back({200.5F, 160, 15.0F + 6 * step, 15.0F * step});
  for (const sylvite_latch_mode mode : modes) {
    EXPECT_GT(total(expect_reference(image, points, mode, random_table(1))), 200);
  }
  expect_reference<float>(image, points, SYLVITE_LATCH_UPRIGHT, random_table(2));
}

TEST_P(LatchTest, TakesAnyLengthSizeAndStrides) {
  for (const int bytes : {1, 7, 32, 63}) {
    const Grey image = noise(66 + 3 * bytes, 193 - 2 * bytes);
    const Keypoints points = reference::scattered_keypoints(image, 2 * bytes - 1, 30, bytes);
    LatchTable table = random_table(bytes);
    table.rows = 8 * bytes;
    for (const sylvite_latch_mode mode : modes)
      expect_reference(image, points, mode, table, bytes, true);
    expect_reference<float>(image, points, SYLVITE_LATCH_UPRIGHT, table, bytes, true);
  }
}

TEST_P(LatchTest, LeavesTheImageAndRepeatsItself) {
  const Grey image = noise(128, 128);
  const Keypoints points = reference::scattered_keypoints(image, 50, 32, 1);
  for (const sylvite_latch_mode mode : modes) {
    const Bytes first = describe(context(), image, points, mode).bytes;
    EXPECT_EQ(first, describe(context(), image, points, mode).bytes);
    EXPECT_EQ(first, reference::latch(image, points, mode, default_latch_table(), 64).bytes);
  }
}

TEST_P(LatchTest, KnowsTheBorder) {
  const Grey image = noise(100, 100);
  const auto valid_at = [&](sylvite_latch_mode mode, const std::vector<float>& places) {
    Keypoints points;
    for (const float x : places) points.push_back({x, 50, 31, 45});
    Bytes valid = expect_reference(image, points, mode, random_table(1));
    for (Keypoint& point : points) std::swap(point[0], point[1]);
    EXPECT_EQ(expect_reference(image, points, mode, random_table(1)), valid);
    return valid;
  };
  EXPECT_EQ(valid_at(SYLVITE_LATCH_OPENCV, {26, 27, 72, 73, NAN}), (Bytes{0, 1, 1, 0, 0}));
  EXPECT_EQ(valid_at(SYLVITE_LATCH_OPENCV, {26.5, 26.51, 72.49, 72.5}), (Bytes{0, 1, 1, 0}));
  EXPECT_EQ(valid_at(SYLVITE_LATCH_UPRIGHT, {31, 32, 68, 69}), (Bytes{0, 1, 1, 0}));
  EXPECT_EQ(valid_at(SYLVITE_LATCH_PYRAMID, {14.9, 15, 84, 84.1}), (Bytes{0, 1, 1, 0}));
  EXPECT_EQ(valid_at(SYLVITE_LATCH_OPENCV, {}), Bytes{});
}

TEST_P(LatchTest, MarksWildPointsInvalid) {
  Keypoints points;
  for (const float wild :
       {NAN, -NAN, INFINITY, -INFINITY, 3e38F, -3e9F, 1e6F, -1e6F, 1e-40F, 0.0F}) {
    for (int field = 0; field < 4; ++field)
      points.emplace_back(Keypoint{50, 50, 31, 10})[field] = wild;
  }
  // The fields that a mode ignores may be anything, and four of those angles are ordinary.
  const std::array valid_points{4, 20, 14};
  for (const sylvite_latch_mode mode : modes) {
    EXPECT_EQ(total(expect_reference(noise(100, 100), points, mode, random_table(1))),
              valid_points[mode]);
  }
}

TEST_P(LatchTest, SurvivesTinyAndFlatImages) {
  for (const auto& [width, height] :
       {std::pair{0, 0}, {0, 70}, {1, 1}, {3, 200}, {32, 32}, {55, 55}}) {
    const Grey image = noise(width, height);
    const Keypoints points{{0, 0, 1, 0}, {1, 99, 2, 30}, {27, 27, 31, 45}};
    for (const sylvite_latch_mode mode : modes)
      expect_reference(image, points, mode, random_table(1));
    EXPECT_EQ(detect(context(), image, 300), reference::detect(image, 300, 8));
  }
  EXPECT_EQ(detect(context(), Grey(200, 150), 10), Keypoints{});
}

TEST_P(LatchTest, DetectsAsTheReferenceDoes) {
  const auto expect_same = [&](const Grey& image, int room, int threshold, bool awkward) {
    const Keypoints expected = reference::detect(image, room, threshold);
    for (const Context& each : contexts())
      EXPECT_EQ(detect(each, image, room, threshold, awkward), expected);
    const Descriptors described =
        describe(context(), image, expected, SYLVITE_LATCH_PYRAMID, nullptr, 1);
    EXPECT_EQ(total(described.valid), expected.size());
    return expected.size();
  };
  EXPECT_GT(expect_same(scene(413, 331, 1), 20000, 8, false), 2000);
  EXPECT_EQ(expect_same(scene(93, 217, 2), 101, 30, true), 101);
  EXPECT_EQ(expect_same(noise(152, 88), 1, 1, false), 1);

  // The steepest gradients, and corners that tie.
  Grey squares(200, 160);
  for (int i = 0; i < 200 * 160; ++i) squares.pixels[i] = i % 20 < 10 && i / 200 % 16 < 6 ? 255 : 0;
  EXPECT_GT(expect_same(squares, 500, 100, false), 100);
}

TEST_P(LatchTest, MasksAndSpreadsAsTheReferenceDoes) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 12; ++trial) {
    const int width = trial == 11 ? 20 : 33 + static_cast<int>(random() % 300);
    const int height = 33 + static_cast<int>(random() % 200);
    const Grey image = trial % 4 == 0 ? noise(width, height) : scene(width, height, trial);
    Grey pixels = noise(width, height);
    for (std::uint8_t& pixel : pixels.pixels) pixel &= trial == 8 ? 0 : 0x81;
    const Grey* mask = trial % 3 == 0 ? nullptr : &pixels;
    const bool spread = trial % 3 != 1;
    const int room = trial < 6 ? 70 : 5000;
    const Keypoints expected = reference::detect(image, room, 8, mask, spread);
    for (const Context& each : contexts()) {
      EXPECT_EQ(detect(each, image, room, 0, trial % 2 == 1, mask, spread), expected) << trial;
    }
  }
}

TEST_P(LatchTest, RefusesBadArgumentsAndWritesNothing) {
  const Grey image = noise(80, 80);
  const GuardedTensor keypoints(context(), SYLVITE_FLOAT32, {5, 4});
  const GuardedTensor descriptors(context(), SYLVITE_UINT8, {5, 64});
  const GuardedTensor valid(context(), SYLVITE_UINT8, {5});
  const GuardedTensor count(context(), SYLVITE_INT32, {1});
  const auto expect_refusal = [&](auto call, const char* words, const auto& spoil,
                                  sylvite_status status = SYLVITE_INVALID_ARGUMENT) {
    spoil(call);
    EXPECT_TRUE(fails_with(status, words, [&] { context().run(call); }));
  };
  const Latch latch{image.tensor(), keypoints, descriptors, valid};
  expect_refusal(latch, "image must be grey",
                 [](Latch& l) { l.image = view(l.image.data, SYLVITE_UINT8, {9, 9, 3}); });
  expect_refusal(latch, "uint8[H, W], not",
                 [](Latch& l) { l.image = view(l.image.data, SYLVITE_FLOAT32, {9, 9}); });
  expect_refusal(latch, "keypoints", [](Latch& l) { l.keypoints.shape[1] = 2; });
  expect_refusal(latch, "descriptors", [](Latch& l) { l.descriptors.shape[0] = 4; });
  expect_refusal(latch, "descriptors", [](Latch& l) { l.descriptors.shape[1] = 0; });
  expect_refusal(latch, "valid", [](Latch& l) { l.valid.shape[0] = 4; });
  expect_refusal(latch, "mode", [](Latch& l) { std::memset(&l.mode, 1, sizeof l.mode); });
  LatchTable table = random_table(1);
  table.rows = 511;
  expect_refusal(latch, "64 bytes need 512", [&](Latch& l) { l.table = &table; });
  table.triplets[7][3] = -25;
  expect_refusal(latch, "-25 in row 7", [&](Latch& l) { l.table = &table; });

  const Detect detect{image.tensor(), keypoints, count};
  const Grey wide(65536, 1);
  expect_refusal(detect, "threshold", [](Detect& d) { d.threshold = 256; });
  expect_refusal(detect, "count", [](Detect& d) { d.count.dtype = SYLVITE_FLOAT32; });
  expect_refusal(detect, "keypoints", [](Detect& d) { d.keypoints.shape[0] = 0; });
  expect_refusal(
      detect, "65,535", [&](Detect& d) { d.image = wide.tensor(); }, SYLVITE_LIMIT_EXCEEDED);
  EXPECT_TRUE(keypoints.untouched() && descriptors.untouched() && valid.untouched() &&
              count.untouched());
}

}  // namespace
}  // namespace sylvite::test
