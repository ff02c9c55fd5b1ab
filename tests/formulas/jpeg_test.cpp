#include "sylvite/jpeg.hpp"

#include "generators/jpeg/algorithm.h"
#include "tests/formulas/formula_test.h"

namespace sylvite::test {

// The sizes end inside a block, with odd and even heights, and one is too narrow to be blended.
TEST_P(Formula, Jpeg) {
  using jpeg::Sampling;
  for (const auto& [sampling, subsampling] : {std::pair{Sampling::s420, SYLVITE_SUBSAMPLING_420},
                                              {Sampling::s422, SYLVITE_SUBSAMPLING_422},
                                              {Sampling::s444, SYLVITE_SUBSAMPLING_444},
                                              {Sampling::grey, SYLVITE_SUBSAMPLING_444}}) {
    // OpenCL on a CPU takes seconds to compile each kernel. tests/jpeg has the other samplings.
    if (GetParam() == "opencl" && sampling != Sampling::s420) continue;
    Halide::ImageParam picture(Halide::UInt(8), 3);
    Halide::Param<int> quality;
    const Compiled formula(jpeg::formula::distort(picture, quality, sampling));
    const int channels = sampling == Sampling::grey ? 1 : 3;
    for (const auto& [width, height, level] : {std::array{37, 21, 30}, {22, 18, 90}, {4, 9, 2}}) {
      const auto pixels = random<uint8_t>({channels, width, height}, 0, 255);
      const Buffer<uint8_t> output(channels, width, height);
      context().run(JpegDistort{tensor(pixels), tensor(output), level, subsampling});
      picture.set(pixels);
      quality.set(level);
      EXPECT_TRUE(gives(formula, output)) << "sampling " << int{subsampling} << ", width " << width;
    }
  }
}

}  // namespace sylvite::test
