// Finds how far a picture has moved: detects, describes and matches on the best device, and waits
// once. From the project's root, after a build:
//   c++ apps/examples/latch.cpp -Ibuild/include -Lbuild/lib -lsylvite -pthread -ldl
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <iostream>
#include <sylvite/sylvite.hpp>
#include <vector>

namespace {

constexpr int height = 480, width = 640, max_points = 1000;

// Squares of random grey, moved right by `shift` pixels.
std::vector<std::uint8_t> picture(int shift) {
  std::vector<std::uint8_t> pixels(height * width);
  for (int i = 0; i < height * width; ++i) {
    const unsigned square = i / width / 12 * 100 + (i % width + 120 - shift) / 12;
    pixels[i] = square * square * square * 2654435761U >> 24;
  }
  return pixels;
}

struct Features {
  sylvite::Array image, keypoints, count, descriptors, valid;
};

// Only queues the work. Spare rows of `keypoints` are NaN, so Latch marks them invalid.
Features features_of(const sylvite::Context& context, const std::vector<std::uint8_t>& pixels) {
  Features f{context.upload(sylvite::view(pixels.data(), {height, width})),
             context.allocate(SYLVITE_FLOAT32, {max_points, 4}),
             context.allocate(SYLVITE_INT32, {1}),
             context.allocate(SYLVITE_UINT8, {max_points, 64}),
             context.allocate(SYLVITE_UINT8, {max_points})};
  context.run(sylvite::Detect{f.image, f.keypoints, f.count});
  context.run(sylvite::Latch{f.image, f.keypoints, f.descriptors, f.valid});
  return f;
}

}  // namespace

int main() try {
  const sylvite::Context context("auto");
  const Features a = features_of(context, picture(0));
  const Features b = features_of(context, picture(16));

  // These outputs are host arrays, so this is the call that waits.
  std::vector<std::array<int, 3>> matches(max_points);
  int count = 0;
  context.run(sylvite::Match{a.descriptors, b.descriptors,
                             sylvite::view(matches[0].data(), {max_points, 3}),
                             sylvite::view(&count, {1}), a.valid, b.valid});

  std::vector<std::array<float, 4>> from(max_points), to(max_points);
  context.copy(a.keypoints, sylvite::view(from[0].data(), {max_points, 4}));
  context.copy(b.keypoints, sylvite::view(to[0].data(), {max_points, 4}));
  std::vector<float> shifts(count);
  for (int i = 0; i < count; ++i) shifts[i] = to[matches[i][1]][0] - from[matches[i][0]][0];
  std::sort(shifts.begin(), shifts.end());
  std::cout << count << " matches; the picture moved by " << std::lround(shifts.at(count / 2))
            << " pixels\n";
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
