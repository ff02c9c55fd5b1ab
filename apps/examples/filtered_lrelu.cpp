// Draws the aliasing that filtered_lrelu removes. From the project's root, after a build:
//   c++ apps/examples/filtered_lrelu.cpp -Ibuild/include -Lbuild/lib -lsylvite -pthread -ldl
//
// The picture has three panels: rings that get finer outwards; a plain, clamped ReLU of them, whose
// harmonics fold back as false rings; and the filtered one.
#include <algorithm>
#include <cmath>
#include <fstream>
#include <iostream>
#include <sylvite/sylvite.hpp>
#include <vector>

namespace {

constexpr int side = 288;
using Plane = std::vector<float>;

Plane rings() {
  Plane plane;
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      // The frequency at the edges is 0.85 of the highest that the pixels can hold.
      const double radius = std::hypot(x - side / 2, y - side / 2);
      plane.push_back(static_cast<float>(std::cos(0.85 * M_PI * radius * radius / side)));
    }
  }
  return plane;
}

// A windowed sinc that keeps what a rate `factor` times lower can hold.
std::vector<float> low_pass(int factor) {
  const int size = 12 * factor;
  std::vector<float> taps;
  for (int i = 0; i < size; ++i) {
    const double t = M_PI * (i - (size - 1) / 2.0);
    taps.push_back(static_cast<float>(std::sin(t / factor) / t * std::pow(std::cos(t / size), 2)));
  }
  return taps;
}

Plane activated(const sylvite::Context& context, const Plane& x,
                sylvite::FilteredLreluOptions options) {
  options.slope = 0;
  options.gain = 12;
  options.clamp = 2;
  Plane y(x.size());
  context.run(sylvite::FilteredLrelu{sylvite::view(x.data(), {1, 1, side, side}),
                                     sylvite::view(y.data(), {1, 1, side, side}), options});
  return y;
}

}  // namespace

int main(int argc, char** argv) try {
  const sylvite::Context context("auto");
  constexpr int factor = 4;
  const std::vector<float> taps = low_pass(factor);
  const int size = static_cast<int>(taps.size());
  const sylvite::Filter filter(context, sylvite::view(taps.data(), {size}));

  const Plane x = rings();
  const Plane plain = activated(context, x, {});
  const int pad = size - 1;  // Keeps the size and the position.
  const Plane filtered = activated(context, x, {filter, filter, factor, factor, pad});

  const char* path = argc > 1 ? argv[1] : "aliasing.pgm";
  std::ofstream file;
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file.open(path, std::ios::binary);
  file << "P5\n" << 3 * side << ' ' << side << "\n255\n";
  for (int i = 0; i < 3 * side * side; ++i) {
    const int at = i / (3 * side) * side + i % side;
    const int panel = i / side % 3;
    const float value = panel == 0 ? x[at] + 1 : (panel == 1 ? plain : filtered)[at];
    file.put(static_cast<char>(std::lround(std::clamp(value / 2, 0.0F, 1.0F) * 255)));
  }
  file.close();
  std::cout << "wrote " << path << ": the input, a plain ReLU, and filtered_lrelu\n";
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
