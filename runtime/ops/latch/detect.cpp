// The driver of sylvite_detect: the pyramid, a corner for each cell, a sort, and the orientations.
#include "runtime/ops/latch/atlas.h"
#include "runtime/ops/latch/spread.h"
#include "runtime/ops/sort/radix_sort.h"
#include "sylvite/latch.h"

namespace sylvite::latch {
namespace {

using detail::require;
using detail::restrided;

constexpr int default_threshold = 8;

void check_mask(const Tensor& mask, const Tensor& image) {
  require(mask.dtype == SYLVITE_UINT8 && mask.rank == 2 && mask.shape[0] == image.shape[0] &&
              mask.shape[1] == image.shape[1],
          "mask must be like the image, ", detail::Described{&image}, ", not ",
          detail::Described{&mask});
  check_reach(mask, "mask");
}

void detect(Call& call, const Tensor& image, const Tensor* mask, const Tensor& keypoints,
            const Tensor& count, const sylvite_detect_within_options& options) {
  const Levels<int> size = check_image(image, false);
  const int threshold = options.threshold;
  if (mask != nullptr) check_mask(*mask, image);
  check_keypoints(keypoints);
  require(keypoints.shape[0] > 0, "keypoints must have room for at least one");
  require(count.dtype == SYLVITE_INT32 && detail::element_count(count) == 1,
          "count must be one int32, not ", detail::Described{&count});
  require(threshold >= 0 && threshold <= 255, "threshold is ", threshold, "; it must be 1 to 255");

  call.note_workload("latch", "detect:yes,points:", keypoints.shape[0],
                     ",height:", size.image_height, ",width:", size.image_width,
                     mask != nullptr ? ",mask:yes" : "", options.spread != 0 ? ",spread:yes" : "");
  const int tiles = size.first_tile(levels);
  const int cells = tiles * tile_cells;
  const Atlas atlas(call, size, Atlas::pyramid);
  const Choice find_corners = choose(call, {Step::corners}, size.image_width);
  const Tensor& keys = call.scratch(SYLVITE_UINT32, {std::max(cells, 1)});
  const Tensor& numbers = call.scratch(SYLVITE_INT32, {std::max(cells, 1)});
  const detail::RadixSort sort(call, cells, {SYLVITE_UINT32, true, position_bits}, 4);
  const Choice orient = choose(call, {Step::keypoints}, keypoints.shape[0]);
  std::optional<Choice> apply_mask;
  if (mask != nullptr && cells > 0) apply_mask = choose(call, {Step::mask}, cells);
  std::optional<Spread> spread;
  if (options.spread != 0 && cells > 0) spread.emplace(call, size, cells);
  const Tensor& rewritten = apply_mask || spread ? call.scratch(SYLVITE_UINT32, {cells}) : keys;
  if (!call.start()) return;

  const Tensor& pixels = atlas.fill(image);
  if (tiles > 0) {
    const auto tiled = [&](const Tensor& items) {
      return restrided(items, items.dtype,
                       {{tiles, tile_cells}, {tile_rows, tile_columns}, {tile_columns, 1}});
    };
    call.launch(find_corners, detail::LatchCornersArguments()
                                  .atlas(pixels)
                                  .width(size.image_width)
                                  .height(size.image_height)
                                  .threshold(threshold == 0 ? default_threshold : threshold)
                                  .cells(0, tiled(keys))
                                  .cells(1, tiled(numbers)));
    if (apply_mask) {
      call.launch(*apply_mask,
                  detail::LatchMaskArguments().keys(keys).mask(*mask).rewritten(rewritten));
    }
    sort.launch({apply_mask ? rewritten : keys, keys}, detail::SortArray{numbers, numbers},
                nullptr);
  }
  if (spread) {
    spread->launch(keys, numbers, rewritten);
    sort.launch({rewritten, keys}, detail::SortArray{numbers, numbers}, nullptr);
  }
  const auto ranks = static_cast<int>(std::min<std::int64_t>(cells, keypoints.shape[0]));
  call.launch(orient, detail::LatchKeypointsArguments()
                          .atlas(pixels)
                          .width(size.image_width)
                          .height(size.image_height)
                          .keys(keys)
                          .numbers(numbers)
                          .ranks(ranks)
                          .keypoints(keypoints)
                          .count(restrided(count, SYLVITE_INT32, {{1, 1}})));
}

}  // namespace
}  // namespace sylvite::latch

sylvite_status sylvite_detect(sylvite_context* context, const sylvite_tensor* image,
                              const sylvite_tensor* keypoints, const sylvite_tensor* count,
                              const sylvite_detect_options* options, sylvite_call* call) {
  const sylvite_detect_within_options all{options != nullptr ? options->threshold : 0, 0};
  return sylvite_detect_within(context, image, nullptr, keypoints, count, &all, call);
}

sylvite_status sylvite_detect_within(sylvite_context* context, const sylvite_tensor* image,
                                     const sylvite_tensor* mask, const sylvite_tensor* keypoints,
                                     const sylvite_tensor* count,
                                     const sylvite_detect_within_options* options,
                                     sylvite_call* call) {
  using namespace sylvite::latch;
  return sylvite::detail::run_call(context, call, [&](Call& running) {
    const auto& seen_image = running.input(not_null(image, "image"), "image");
    const auto* seen_mask = mask != nullptr ? &running.input(*mask, "mask") : nullptr;
    const auto& seen_keypoints = running.output(not_null(keypoints, "keypoints"), "keypoints");
    const auto& seen_count = running.output(not_null(count, "count"), "count");
    detect(running, seen_image, seen_mask, seen_keypoints, seen_count,
           options != nullptr ? *options : sylvite_detect_within_options{});
  });
}
