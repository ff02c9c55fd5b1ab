// A small call with a known result, for testing the runtime round it.
#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "sylvite/jpeg.hpp"

namespace sylvite::test {

using Bytes = std::vector<std::uint8_t>;

struct Job {
  static constexpr int quality = 35;
  Shape shape{2, 24, 48, 3};
  Bytes input = Bytes(6912);
  Bytes output = Bytes(6912);
  Bytes expected = Bytes(6912);

  // The CPU's result, which the operator's own tests compare with libjpeg-turbo.
  explicit Job(unsigned seed = 1) {
    std::minstd_rand random(seed);
    for (std::uint8_t& byte : input) byte = random();
    Context("cpu").run(JpegDistort{images(), view(expected.data(), shape), quality});
  }

  [[nodiscard]] Tensor images() const { return view(input.data(), shape); }
  [[nodiscard]] JpegDistort on_host() const {
    return {images(), view(output.data(), shape), quality};
  }
};

}  // namespace sylvite::test
