// One call of the JPEG operator on guarded device tensors, compared with libjpeg-turbo.
#pragma once

#include <gtest/gtest.h>

#include <random>
#include <string>
#include <vector>

#include "runtime/check/jpeg/reference.h"
#include "sylvite/jpeg.hpp"

namespace sylvite::test {

struct Placement {
  sylvite_layout layout = SYLVITE_NHWC;
  int row_padding = 0;  // In elements, as is the shift.
  int shift = 0;
  bool upside_down = false;
};

struct Trial {
  std::vector<jpeg::Image> images;
  std::vector<int> qualities;  // One is passed as a scalar, more as a device array.
  sylvite_subsampling subsampling = SYLVITE_SUBSAMPLING_420;
  DType dtype = SYLVITE_UINT8;
  Placement in{}, out{};
  std::vector<jpeg::Region> regions{};
  sylvite_region_format region_format = SYLVITE_REGION_XYWH;
  std::string variants{};
};

// Noise, black-and-white noise that saturates the inverse DCT, or a smooth ramp with some grain.
jpeg::Image random_image(std::mt19937& random, int width, int height, int channels);

testing::AssertionResult equals_libjpeg(const Context& context, const Trial& trial);

}  // namespace sylvite::test
