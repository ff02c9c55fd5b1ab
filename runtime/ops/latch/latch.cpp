// The driver of sylvite_latch.
#include "sylvite/latch.hpp"

#include <string>

#include "runtime/ops/latch/atlas.h"
#include "runtime/ops/latch/table.h"

namespace sylvite::latch {
namespace {

using detail::Described;
using detail::require;

// The table as kernels read it, on the device.
Tensor resident(sylvite_context& context, const LatchTable& table) {
  const std::string_view rows(reinterpret_cast<const char*>(table.triplets),
                              table.rows * sizeof table.triplets[0]);
  constexpr std::size_t bytes = sizeof(std::uint32_t) * 8 * 2 * max_bytes;
  void* data = context.tables.get(*context.queue, rows, [&] {
    std::string words(bytes, '\0');
    for (int row = 0; row < table.rows; ++row) {
      for (int i = 0; i < 6; ++i) {
        const int word = ((row % 8) * 2 + i % 2) * max_bytes + row / 8;
        words.at(4 * word + i / 2) = static_cast<char>(table.triplets[row][i] + max_offset);
      }
    }
    return words;
  });
  return view(data, SYLVITE_UINT32, {8, 2, max_bytes}, context.device.backend);
}

void check_outputs(const Tensor& descriptors, const Tensor& valid, std::int64_t points) {
  require(descriptors.dtype == SYLVITE_UINT8 && descriptors.rank == 2 &&
              descriptors.shape[0] == points && descriptors.shape[1] >= 1 &&
              descriptors.shape[1] <= max_bytes,
          "descriptors must be uint8[", points, ", 1 to 64], not ", Described{&descriptors});
  require(valid.dtype == SYLVITE_UINT8 && valid.rank == 1 && valid.shape[0] == points,
          "valid must be uint8[", points, "], not ", Described{&valid});
  check_reach(descriptors, "descriptors");
  check_reach(valid, "valid");
}

void describe(Call& call, const Tensor& image, const Tensor& keypoints, const Tensor& descriptors,
              const Tensor& valid, const sylvite_latch_options& options) {
  require(static_cast<unsigned>(options.mode) <= SYLVITE_LATCH_OPENCV, "mode is unknown");
  const auto mode = static_cast<Mode>(options.mode);
  const Levels<int> size = check_image(image, mode == Mode::upright);
  check_keypoints(keypoints);
  const std::int64_t points = keypoints.shape[0];
  check_outputs(descriptors, valid, points);
  if (options.table) check_table(*options.table);
  const LatchTable& table = options.table ? *options.table : default_table();
  require(table.rows >= 8 * descriptors.shape[1], "table has ", table.rows, " rows, but ",
          descriptors.shape[1], " bytes need ", 8 * descriptors.shape[1]);
  if (points == 0) return;

  std::optional<Atlas> atlas;
  const Tensor* pixels = &image;
  if (mode != Mode::upright) {
    atlas.emplace(call, size, mode == Mode::pyramid ? Atlas::pyramid : Atlas::blurred);
  } else if (std::min(size.image_width, size.image_height) < window_size) {
    // No point is valid, but the kernel still reads a window for each.
    pixels = &call.scratch(image.dtype, {window_size, window_size});
  }
  const Pixel pixel = image.dtype == SYLVITE_UINT8 ? Pixel::u8 : Pixel::f32;
  call.note_workload("latch", "mode:", std::array{"pyramid", "upright", "opencv"}.at(options.mode),
                     ",pixel:", pixel == Pixel::u8 ? "u8" : "f32", ",points:", points,
                     ",bytes:", descriptors.shape[1], ",height:", size.image_height,
                     ",width:", size.image_width);
  const Choice kernel = choose(call, {Step::describe, mode, pixel}, points);
  if (!call.start()) return;

  if (atlas) pixels = &atlas->fill(image);
  call.launch(kernel, detail::LatchDescribeArguments()
                          .pixels(*pixels)
                          .width(size.image_width)
                          .height(size.image_height)
                          .keypoints(keypoints)
                          .table(resident(call.context(), table))
                          .zero_at_run_time(0U)
                          .descriptors(descriptors)
                          .valid(valid));
}

}  // namespace
}  // namespace sylvite::latch

sylvite_status sylvite_latch(sylvite_context* context, const sylvite_tensor* image,
                             const sylvite_tensor* keypoints, const sylvite_tensor* descriptors,
                             const sylvite_tensor* valid, const sylvite_latch_options* options,
                             sylvite_call* call) {
  using namespace sylvite::latch;
  return sylvite::detail::run_call(context, call, [&](Call& running) {
    const auto& seen_image = running.input(not_null(image, "image"), "image");
    const auto& seen_keypoints = running.input(not_null(keypoints, "keypoints"), "keypoints");
    const auto& seen_descriptors =
        running.output(not_null(descriptors, "descriptors"), "descriptors");
    const auto& seen_valid = running.output(not_null(valid, "valid"), "valid");
    describe(running, seen_image, seen_keypoints, seen_descriptors, seen_valid,
             options ? *options : sylvite_latch_options{});
  });
}
