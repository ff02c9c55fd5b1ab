// Describing scattered keypoints in a 1080p scene, and detecting the scene's own. Each call makes
// its own blur or pyramid.
#include <algorithm>
#include <random>
#include <sylvite/latch.hpp>

#include "apps/bench/harness.h"
#include "runtime/check/latch/reference.h"

namespace sylvite::bench {
namespace {

struct Work {
  int points;
  bool detects, describes;
  sylvite_latch_mode mode = SYLVITE_LATCH_PYRAMID;
  bool shuffles_table = false;  // Which brings the bank conflicts back.
};

void time_work(benchmark::State& state, const Context& context, const Work& work) {
  context.set_threads(1);
  const reference::Grey scene = reference::scene(1920, 1080, 1);
  std::vector<Array> images(sets_to_defeat_cache(context.device(), scene.pixels.size()),
                            context.upload(scene.tensor()));
  for (Array& image : images) image = context.upload(scene.tensor());
  const auto points = reference::scattered_keypoints(scene, work.points, 140, 1);
  const Array keypoints = context.upload(view(points[0].data(), {work.points, 4}));
  const Array count = context.allocate(SYLVITE_INT32, {1});
  const Array descriptors = context.allocate(SYLVITE_UINT8, {work.points, 64});
  const Array valid = context.allocate(SYLVITE_UINT8, {work.points});
  LatchTable table = default_latch_table();
  if (work.shuffles_table)
    std::shuffle(table.triplets, table.triplets + table.rows, std::mt19937(1));

  const auto detect = [&](int i) { return Detect{images[i % images.size()], keypoints, count}; };
  const auto describe = [&](int i) {
    return Latch{images[i % images.size()], keypoints, descriptors, valid, work.mode, &table};
  };
  add_traffic(state, {images[0], keypoints});
  if (work.describes) {
    // Each of 512 bits reads three patches.
    const int patch = work.mode == SYLVITE_LATCH_OPENCV ? 7 * 7 : 8 * 8;
    add_cost(state, Cost::shared_bytes, 512.0 * 3 * patch * work.points);
  }
  label_variants(state, context,
                 work.detects ? context.explain(detect(0)) : context.explain(describe(0)));
  time_calls(state, context, [&](int i) {
    if (work.detects) context.run(detect(i));
    if (work.describes) context.run(describe(i));
  });
}

void add_all(const Device& device) {
  const auto add_work = [&](const std::string& name, const Work& work) {
    add("latch", device, name + "_" + std::to_string(work.points), "sylvite",
        [=](auto& state, const Context& context) { time_work(state, context, work); });
  };
  for (const int points : {10000, 100000}) {
    if (points > 10000 && device.is_gpu == 0) continue;
    add_work("pyramid", {points, false, true});
    add_work("pyramid_shuffled_table", {points, false, true, SYLVITE_LATCH_PYRAMID, true});
    add_work("upright", {points, false, true, SYLVITE_LATCH_UPRIGHT});
    add_work("opencv", {points, false, true, SYLVITE_LATCH_OPENCV, true});
  }
  add_work("detect", {4000, true, false});
  add_work("detect_and_describe", {4000, true, true});
}

const Suite suite(add_all);

}  // namespace
}  // namespace sylvite::bench
