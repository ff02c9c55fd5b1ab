// Byte for byte against libjpeg-turbo.
#include <fstream>
#include <numeric>

#include "generators/jpeg/spec.h"
#include "tests/jpeg/trial.h"
#include "tests/support/backend_test.h"

namespace sylvite::test {
namespace {

using jpeg::Access;

class JpegExactness : public BackendTest {
 protected:
  int between(int low, int high) { return std::uniform_int_distribution(low, high)(random_); }

  Trial batch(int count, int width, int height, jpeg::Sampling sampling) {
    const bool grey = sampling == jpeg::Sampling::grey;
    Trial trial;
    if (!grey) trial.subsampling = static_cast<sylvite_subsampling>(sampling);
    for (int n = 0; n < count; ++n) {
      trial.images.push_back(random_image(random_, width, height, grey ? 1 : 3));
      trial.qualities.push_back(between(1, 100));
    }
    return trial;
  }

  Placement any_placement() {
    return {between(0, 1) == 0 ? SYLVITE_NHWC : SYLVITE_NCHW, between(0, 5), between(0, 5),
            between(0, 3) == 0};
  }

  Placement placement_for(const jpeg::Spec& spec) {
    if (spec.access == Access::strided) return any_placement();
    if (spec.access == Access::packed) return {SYLVITE_NHWC, between(0, 5), between(0, 5)};
    return {spec.planar ? SYLVITE_NCHW : SYLVITE_NHWC, 16 * between(0, 1), 16 * between(0, 1),
            between(0, 3) == 0};
  }

  void add_regions(Trial& trial) {
    for (const jpeg::Image& image : trial.images) {
      const int x = between(0, image.width - 1);
      const int y = between(0, image.height - 1);
      trial.regions.push_back({x, y, between(1, image.width - x), between(1, image.height - y)});
    }
    trial.region_format = between(0, 1) == 0 ? SYLVITE_REGION_XYWH : SYLVITE_REGION_CORNERS;
  }

  // A random call that the variant can take. Every eighth is larger than any tile.
  Trial trial_for(const jpeg::Spec& spec, int round) {
    const bool large = round % 8 == 0;
    int width = large ? between(520, 560) : between(spec.access == Access::packed ? 2 : 1, 70);
    if (spec.access == Access::aligned) width = (width + 15) / 16 * 16;
    Trial trial =
        batch(between(1, 3), width, large ? between(130, 150) : between(1, 40), spec.sampling);
    const DType bytes = between(0, 1) == 0 ? SYLVITE_UINT8 : SYLVITE_INT8;
    trial.dtype =
        std::array{bytes, SYLVITE_FLOAT16, SYLVITE_FLOAT32}[static_cast<int>(spec.element)];
    const bool encode = spec.stage == jpeg::Stage::encode;
    (encode ? trial.in : trial.out) = placement_for(spec);
    (encode ? trial.out : trial.in) = any_placement();
    if (spec.access != Access::aligned && between(0, 1) == 0) add_regions(trial);
    return trial;
  }

  void try_every_variant(jpeg::Sampling sampling) {
    for (const Context& context : contexts()) {
      int tried = 0;
      for (const auto& [name, text] : built_variants(context, "jpeg")) {
        const auto spec = SpecFields::parse<jpeg::Spec>(text);
        for (int round = 0; round < 16 && spec.sampling == sampling; ++round, ++tried) {
          Trial trial = trial_for(spec, round);
          trial.variants = name;
          ASSERT_TRUE(equals_libjpeg(context, trial));
        }
      }
      EXPECT_GT(tried, 0);
    }
  }

  std::mt19937 random_{20240229};
};

constexpr std::array all_samplings{jpeg::Sampling::s420, jpeg::Sampling::s422, jpeg::Sampling::s444,
                                   jpeg::Sampling::grey};

TEST_P(JpegExactness, EveryVariantOf420) { try_every_variant(jpeg::Sampling::s420); }
TEST_P(JpegExactness, EveryVariantOf422) { try_every_variant(jpeg::Sampling::s422); }
TEST_P(JpegExactness, EveryVariantOf444) { try_every_variant(jpeg::Sampling::s444); }
TEST_P(JpegExactness, EveryVariantOfGrey) { try_every_variant(jpeg::Sampling::grey); }

TEST_P(JpegExactness, EverySizeRoundAnMcu) {
  for (const jpeg::Sampling sampling : all_samplings) {
    for (int width = 1; width <= 35; ++width) {
      for (const int height : {1, 2, 3, 7, 8, 9, 10, 15, 16, 17, 18, 34}) {
        ASSERT_TRUE(equals_libjpeg(context(), batch(1, width, height, sampling)));
      }
    }
  }
}

TEST_P(JpegExactness, EveryQuality) {
  for (const jpeg::Sampling sampling : all_samplings) {
    Trial trial = batch(100, 48, 40, sampling);
    std::iota(trial.qualities.begin(), trial.qualities.end(), 1);
    EXPECT_TRUE(equals_libjpeg(context(), trial));
  }
}

TEST_P(JpegExactness, FullHdFrame) {
  EXPECT_TRUE(equals_libjpeg(context(), batch(1, 1920, 1080, jpeg::Sampling::s420)));
  Trial cropped = batch(2, 1919, 1079, jpeg::Sampling::s420);
  cropped.regions = {{1, 2, 1917, 1075}, {0, 0, 1919, 1079}};
  EXPECT_TRUE(equals_libjpeg(context(), cropped));
}

TEST_P(JpegExactness, LongestSides) {
  EXPECT_TRUE(equals_libjpeg(context(), batch(1, 65500, 2, jpeg::Sampling::s420)));
  EXPECT_TRUE(equals_libjpeg(context(), batch(1, 2, 65500, jpeg::Sampling::s444)));
}

TEST_P(JpegExactness, EveryByteValueAsFloat) {
  Trial trial{{}, {100}};
  for (int value = 0; value < 256; ++value) {
    trial.images.push_back({1, 1, 1, {static_cast<std::uint8_t>(value)}});
  }
  for (const DType dtype : {SYLVITE_FLOAT16, SYLVITE_FLOAT32}) {
    trial.dtype = dtype;
    EXPECT_TRUE(equals_libjpeg(context(), trial));
  }
}

TEST_P(JpegExactness, BlockThatSaturatesTheInverseDct) {
  std::ifstream file("../shared/vectors/jpeg_saturating_block.npy", std::ios::binary);
  if (!file) GTEST_SKIP() << "../shared/vectors is absent";
  jpeg::Image block{8, 8, 1, std::vector<std::uint8_t>(64)};
  ASSERT_TRUE(file.seekg(-64, std::ios::end).read(reinterpret_cast<char*>(block.bytes.data()), 64));
  EXPECT_TRUE(equals_libjpeg(context(), {{block}, {1}}));
}

SYLVITE_ON_EVERY_BACKEND(JpegExactness);

}  // namespace
}  // namespace sylvite::test
