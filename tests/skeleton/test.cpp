// Calls the operator as a program would, on every device, and compares it with plain loops.
// `sylvite check` covers each kernel, but its reference is the algorithm itself, so only this test
// can tell that the algorithm is right.
#include <algorithm>
#include <cmath>
#include <iostream>
#include <random>
#include <vector>

#include "sylvite/skeleton.hpp"

namespace {

constexpr int rows = 19;
constexpr int columns = 301;

double expected_mean(const std::vector<float>& image, int row, int column, int radius) {
  double total = 0;
  for (int y = row - radius; y <= row + radius; ++y) {
    for (int x = column - radius; x <= column + radius; ++x) {
      total += image[std::clamp(y, 0, rows - 1) * columns + std::clamp(x, 0, columns - 1)];
    }
  }
  return total / ((2 * radius + 1) * (2 * radius + 1));
}

bool is_right(const sylvite::Context& context, int radius) {
  std::mt19937 random(1);
  std::vector<float> image(rows * columns), means(rows * columns, NAN);
  for (float& pixel : image) pixel = std::uniform_real_distribution<float>()(random);
  context.run(sylvite::Skeleton{sylvite::view(image.data(), {rows, columns}),
                                sylvite::view(means.data(), {rows, columns}), radius});
  for (int i = 0; i < rows * columns; ++i) {
    const double error =
        std::abs(means[i] - expected_mean(image, i / columns, i % columns, radius));
    if (std::isnan(error) || error > 1e-5) return false;
  }
  return true;
}

}  // namespace

int main() try {
  bool passed = true;
  for (const sylvite::Device& device : sylvite::devices()) {
    const sylvite::Context context(device.id);
    for (const int radius : {0, 1, 2, 8}) {
      const bool right = is_right(context, radius);
      std::cout << device.id << ", radius " << radius << (right ? ": ok\n" : ": WRONG\n");
      passed = passed && right;
    }
  }
  return passed ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
