// docs/latch.md in plain loops, and inputs to try it on. It shares no code with the kernels.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sylvite/latch.hpp"

namespace sylvite::reference {

struct Grey {
  int width = 0, height = 0;
  std::vector<std::uint8_t> pixels;

  Grey(int columns, int rows)
      : width(columns), height(rows), pixels(std::size_t{1} * rows * columns) {}
  [[nodiscard]] int at(int x, int y) const { return pixels.at(std::size_t{1} * y * width + x); }
  std::uint8_t& at(int x, int y) { return pixels.at(std::size_t{1} * y * width + x); }
  [[nodiscard]] Tensor tensor() const { return view(pixels.data(), {height, width}); }
};

using Keypoint = std::array<float, 4>;
using Keypoints = std::vector<Keypoint>;

struct Descriptors {
  std::vector<std::uint8_t> bytes, valid;
};

// Overlapping, slanted boxes of many sizes, with a little noise: corners at every scale.
Grey scene(int width, int height, unsigned seed);

// At least `margin` pixels inside the image, with sizes like the detector's, mostly small.
Keypoints scattered_keypoints(const Grey& image, int count, float margin, unsigned seed);

Keypoints detect(const Grey& image, int max_keypoints, int threshold, const Grey* mask = nullptr,
                 bool spread = false);

Descriptors latch(const Grey& image, const Keypoints& keypoints, sylvite_latch_mode mode,
                  const LatchTable& table, int bytes);

}  // namespace sylvite::reference
