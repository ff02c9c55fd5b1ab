// Distorts a batch of images on the best device. From the project's root, after a build:
//   c++ apps/examples/jpeg.cpp -Ibuild/include -Lbuild/lib -lsylvite -pthread -ldl
#include <cstdint>
#include <iostream>
#include <sylvite/sylvite.hpp>
#include <vector>

int main() try {
  const sylvite::Context context("auto");

  // Host arrays work on every device. context.upload() keeps data there between calls.
  const sylvite::Shape shape{8, 480, 640, 3};
  const std::vector<std::uint8_t> images(8 * 480 * 640 * 3, 150);
  std::vector<std::uint8_t> distorted(images.size());

  sylvite::JpegDistort jpeg{sylvite::view(images.data(), shape),
                            sylvite::view(distorted.data(), shape)};
  jpeg.quality = 1;
  context.run(jpeg);

  std::cout << context.explain(jpeg) << '\n';
  std::cout << "at quality 1, grey 150 becomes " << int{distorted[0]} << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
