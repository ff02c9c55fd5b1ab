// Sorts a million points from far to near for each frame, in buffers that stay on the device.
// From the project's root, after a build:
//   c++ apps/examples/sort.cpp -Ibuild/include -Lbuild/lib -lsylvite -pthread -ldl
#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <iostream>
#include <numeric>
#include <random>
#include <sylvite/sylvite.hpp>
#include <vector>

namespace {

constexpr std::int64_t points = 1000000;
constexpr int frames = 10;

// Stands in for a renderer's own kernel, which would write the depths straight to the device.
std::vector<float> depths_in_frame(int frame) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> coordinate(-1, 1);
  const float angle = 0.1F * static_cast<float>(frame);
  std::vector<float> depths(points);
  for (float& depth : depths) {
    const std::array xz{coordinate(random), coordinate(random)};
    depth = 3 + (xz[0] * std::sin(angle)) + (xz[1] * std::cos(angle));
  }
  return depths;
}

}  // namespace

int main() try {
  // A renderer would use Context::adopt_cuda or adopt_opencl, and view() its own buffers.
  const sylvite::Context context("auto");
  std::vector<std::uint32_t> numbers(points);
  std::iota(numbers.begin(), numbers.end(), 0);
  const sylvite::Array indices = context.upload(sylvite::view(numbers.data(), {points}));
  const sylvite::Array depths = context.allocate(SYLVITE_FLOAT32, {points});
  const sylvite::Array draw_order = context.allocate(SYLVITE_UINT32, {points});

  // The depths are sorted in place, and the indices into draw_order. A kernel that culls points
  // could leave their number on the device, for sort.count.
  sylvite::Sort sort{depths, depths, indices, draw_order};
  sort.options.descending = 1;

  // After this, a sort allocates, copies and waits for nothing.
  const std::size_t bytes = context.workspace_size(sort);
  const sylvite::Array workspace =
      context.allocate(SYLVITE_UINT8, {static_cast<std::int64_t>(bytes)});
  const sylvite::CallOptions options{workspace.tensor().data, bytes, ""};
  context.warm_up(sort, options);

  std::vector<float> seen;
  std::chrono::duration<double, std::milli> quickest = std::chrono::hours(1);
  for (int frame = 0; frame < frames; ++frame) {
    seen = depths_in_frame(frame);
    context.copy(sylvite::view(seen.data(), {points}), depths);
    context.synchronize();  // Only to time the sort.
    const auto start = std::chrono::steady_clock::now();
    context.run(sort, options);
    context.synchronize();
    quickest = std::min<decltype(quickest)>(quickest, std::chrono::steady_clock::now() - start);
  }

  context.copy(draw_order, sylvite::view(numbers.data(), {points}));
  const bool ordered = std::is_sorted(numbers.begin(), numbers.end(),
                                      [&](auto a, auto b) { return seen[a] > seen[b]; });
  std::cout << points << " points " << (ordered ? "are" : "are not") << " drawn far to near; "
            << quickest.count() << " ms a frame on " << context.device().name << '\n';
  return ordered ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
