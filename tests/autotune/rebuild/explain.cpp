// explain [DEVICE ARCHITECTURE [TUNINGS]]: runs a JPEG call on the CPU, perhaps under another name.
#include <algorithm>
#include <iostream>

#include "runtime/core/context.h"
#include "sylvite/jpeg.hpp"

int main(int argc, char** argv) try {
  const sylvite::Context context("cpu");
  if (argc >= 3) {
    context.get()->device.name = argv[1];
    context.get()->device.architecture = argv[2];
  }
  if (argc == 4) context.set_tunings(argv[3]);
  const sylvite::Shape shape{1, 96, 160, 3};
  const std::vector<std::uint8_t> grey(96 * 160 * 3, 150);
  std::vector<std::uint8_t> result(grey.size());
  const sylvite::JpegDistort distort{sylvite::view(grey.data(), shape),
                                     sylvite::view(result.data(), shape), 1};
  std::cout << context.explain(distort);
  context.run(distort);
  return std::all_of(result.begin(), result.end(), [](int level) { return level == 160; }) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
