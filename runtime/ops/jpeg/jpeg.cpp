// The driver of sylvite_jpeg_distort: it picks a kernel for each stage, and runs them over as many
// slices of the batch as 32-bit indices need.
#include "generated/jpeg_arguments.h"
#include "runtime/core/variants.h"
#include "runtime/ops/jpeg/arguments.h"
#include "schedules/jpeg/knobs.h"

namespace sylvite::jpeg {
namespace {

using detail::byte_range;
using detail::Call;
using detail::Dimension;
using detail::Fit;
using detail::misalignment;
using detail::restrided;
using detail::slice;
using std::int64_t;
using Choice = detail::Variants<Spec, Knobs>::Choice;

// Whether a row's samples are adjacent, in the layout that the variant has compiled in.
bool has_dense_rows(const Spec& spec, const Tensor& pixels) {
  return pixels.strides[column_axis] == spec.interleaved() &&
         (spec.interleaved() == 1 || pixels.strides[channel_axis] == 1);
}

bool has_aligned_rows(const Spec& spec, const Tensor& pixels) {
  const auto steps_by_16 = [&](int axis) {
    return pixels.shape[axis] == 1 || pixels.strides[axis] * spec.element_bytes() % 16 == 0;
  };
  return misalignment(pixels, 16) == 0 && steps_by_16(image_axis) && steps_by_16(row_axis) &&
         (spec.interleaved() > 1 || steps_by_16(channel_axis));
}

Fit judge_access(const Spec& spec, const Tensor& pixels, bool has_regions) {
  if (spec.access == Access::strided) return Fit::yes();
  if (!has_dense_rows(spec, pixels)) return Fit::no("the pixels are laid out otherwise");
  if (spec.access == Access::packed) {
    if (pixels.strides[image_axis] < 0 || pixels.strides[row_axis] < 0) {
      return Fit::no("a stride is negative");
    }
    return pixels.shape[column_axis] > 1 ? Fit::yes() : Fit::no("a row is shorter than a word");
  }
  if (has_regions) return Fit::no("there are regions");
  if (pixels.shape[column_axis] % strip_width != 0)
    return Fit::no("the width is no multiple of 16");
  return has_aligned_rows(spec, pixels) ? Fit::yes() : Fit::no("rows do not start on 16 bytes");
}

Choice choose(Call& call, const Arguments& a, Stage stage, const Tensor& pixels) {
  // Which tile wastes least depends on the width.
  const auto size = static_cast<double>(pixels.shape[column_axis]);
  return detail::jpeg_variants().choose(call, size, [&](const Spec& spec) {
    if (spec.stage != stage || spec.sampling != a.sampling || spec.element != a.element) {
      return Fit::unrelated();
    }
    return judge_access(spec, pixels, a.regions != nullptr);
  });
}

// How many images at a time keep a view within a kernel's reach.
int64_t images_within_reach(const Tensor& pixels, const char* name) {
  const int64_t one = byte_range(slice(pixels, image_axis, 0, 1)).size();
  if (one > detail::max_buffer_bytes) {
    detail::fail(SYLVITE_LIMIT_EXCEEDED, "one image of ", name, " spans ", one,
                 " bytes; the limit is ", detail::max_buffer_bytes);
  }
  const int64_t step = std::abs(pixels.strides[image_axis]) * detail::element_size(pixels);
  return 1 + ((detail::max_buffer_bytes - one) / std::max<int64_t>(step, 1));
}

// The pixels as aligned access moves them.
Tensor as_words(const Spec& spec, const Tensor& pixels) {
  const auto axis = [&](int index, int64_t extent) {
    return Dimension{extent, extent > 1 ? pixels.strides[index] * spec.element_bytes() / 4 : 0};
  };
  const int64_t row_bytes = pixels.shape[column_axis] * spec.interleaved() * spec.element_bytes();
  return restrided(pixels, SYLVITE_UINT32,
                   {axis(image_axis, pixels.shape[image_axis]),
                    axis(row_axis, pixels.shape[row_axis]),
                    axis(channel_axis, spec.pixel_planes()),
                    {row_bytes / 4, 1}});
}

// The bytes from the aligned address at or before the first pixel to the last pixel's end.
int64_t flat_bytes(const Tensor& pixels) {
  return misalignment(pixels, 4) + byte_range(pixels).size();
}

Tensor from_aligned_address(const Tensor& pixels, sylvite_dtype dtype, int64_t count) {
  Tensor flat = restrided(pixels, dtype, {{1, 0}, {1, 0}, {1, 0}, {count, 1}});
  flat.byte_offset -= misalignment(pixels, 4);
  return flat;
}

// The stride of a lone row or image may be anything.
int step_along(const Tensor& pixels, int axis) {
  return pixels.shape[axis] > 1 ? static_cast<int>(pixels.strides[axis]) : 0;
}

std::uint32_t sign_flip_of(const Tensor& pixels) {
  return pixels.dtype == SYLVITE_INT8 ? 0x80808080 : 0;
}

// It takes the last image first, whose planes are still in cache.
void launch_decode(Call& call, const Choice& decode, const Tensor& planes, const Tensor& regions,
                   int region_mode, const Tensor& output) {
  const Tensor backwards = detail::reversed(output, image_axis);
  const int64_t first_byte = misalignment(output, 4) + backwards.byte_offset - output.byte_offset;
  const int64_t words = detail::divide_up(flat_bytes(output), int64_t{4});
  Tensor stored = backwards;
  if (decode.spec.access == Access::aligned) stored = as_words(decode.spec, backwards);
  // The kernel leaves alone the bytes that round this up to whole words.
  if (decode.spec.access == Access::packed)
    stored = from_aligned_address(output, SYLVITE_UINT8, 4 * words);
  call.launch(decode, detail::JpegDecodeArguments()
                          .planes(detail::reversed(planes, 0))
                          .width(static_cast<int>(output.shape[column_axis]))
                          .height(static_cast<int>(output.shape[row_axis]))
                          .regions(detail::reversed(regions, 0))
                          .region_mode(region_mode)
                          .sign_flip(sign_flip_of(output))
                          .first_byte(static_cast<int>(first_byte))
                          .row_bytes(step_along(output, row_axis))
                          .image_bytes(step_along(backwards, image_axis))
                          .last_word(static_cast<int>(words - 1))
                          .output(stored));
}

void note_workload(Call& call, const Arguments& a, const Tensor& images) {
  const bool planar = images.strides[column_axis] == 1 && images.shape[channel_axis] > 1;
  call.note_workload("jpeg", "batch:", images.shape[image_axis], ",height:", images.shape[row_axis],
                     ",width:", images.shape[column_axis], ",sampling:",
                     std::array{"420", "422", "444", "grey"}.at(static_cast<int>(a.sampling)),
                     ",element:", std::array{"u8", "f16", "f32"}.at(static_cast<int>(a.element)),
                     ",layout:", planar ? "nchw" : "nhwc", ",regions:", a.regions ? "yes" : "no");
}

void distort(Call& call, const Arguments& a) {
  Tensor images = a.images.view();
  if (detail::element_count(images) == 0) return;
  note_workload(call, a, images);
  const Choice encode = choose(call, a, Stage::encode, images);
  const Choice decode = choose(call, a, Stage::decode, a.output.view());

  const int64_t count = images.shape[image_axis];
  const auto width = static_cast<int>(images.shape[column_axis]);
  const auto height = static_cast<int>(images.shape[row_axis]);
  const int group = call.device().backend == SYLVITE_CPU ? cpu_strip_group : 1;
  const int64_t words =
      detail::round_up(detail::divide_up(width, strip_width), group) * strip_words;
  const int64_t mcu_rows = detail::divide_up(height, int64_t{8} * encode.spec.rows_per_line());
  const int64_t bands = encode.spec.bands();
  const int64_t batch = std::min(
      {count, detail::max_grid_extent, images_within_reach(images, "images"),
       images_within_reach(a.output.view(), "output"),
       images_within_reach(view(nullptr, SYLVITE_UINT32, {1, mcu_rows * bands * 8 * words}),
                           "the workspace")});
  const Tensor& all_planes = call.scratch(SYLVITE_UINT32, {batch, mcu_rows, bands, 8, words});
  if (!call.start()) return;

  images = a.images.view();
  const Tensor output = a.output.view();

  for (int64_t first = 0; first < count; first += batch) {
    const int64_t n = std::min(batch, count - first);
    const Tensor planes = slice(all_planes, 0, 0, n);
    const Tensor in = slice(images, image_axis, first, n);
    // An argument that the kernel will not read must still be a buffer of the right shape.
    const Tensor qualities =
        a.qualities ? slice(*a.qualities, 0, first, n) : restrided(planes, SYLVITE_INT32, {{n, 0}});
    const Tensor regions = a.regions ? slice(*a.regions, 0, first, n)
                                     : restrided(planes, SYLVITE_INT32, {{n, 0}, {4, 0}});
    Tensor in_words = restrided(planes, SYLVITE_UINT32, {{1, 0}, {1, 0}, {1, 0}, {1, 1}});
    if (encode.spec.access == Access::aligned) in_words = as_words(encode.spec, in);
    if (encode.spec.access == Access::packed) {
      in_words = from_aligned_address(in, SYLVITE_UINT32, flat_bytes(in) / 4);
    }

    const int region_mode = a.region_mode;
    call.launch(encode, detail::JpegEncodeArguments()
                            .images(in)
                            .image_words(in_words)
                            .first_byte(static_cast<int>(misalignment(in, 4)))
                            .quality(a.quality)
                            .qualities(qualities)
                            .width(width)
                            .height(height)
                            .regions(regions)
                            .region_mode(region_mode)
                            .sign_flip(sign_flip_of(in))
                            .planes(planes));
    launch_decode(call, decode, planes, regions, region_mode, slice(output, image_axis, first, n));
  }
}

}  // namespace
}  // namespace sylvite::jpeg

sylvite_status sylvite_jpeg_distort(sylvite_context* context, const sylvite_tensor* images,
                                    const sylvite_tensor* output,
                                    const sylvite_jpeg_options* options, sylvite_call* call) {
  using namespace sylvite;
  return detail::run_call(context, call, [&](detail::Call& running) {
    jpeg::distort(running, jpeg::check_arguments(running, images, output, options));
  });
}
