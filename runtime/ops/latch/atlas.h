// What the drivers of latch and detect share: the checks on the image, and its pyramid.
#pragma once

#include "generated/latch_arguments.h"
#include "generators/latch/levels.h"
#include "runtime/core/variants.h"
#include "schedules/latch/knobs.h"

namespace sylvite::latch {

using detail::Call;
using detail::not_null;
using Choice = detail::Variants<Spec, Knobs>::Choice;

inline Choice choose(Call& call, const Spec& wanted, std::int64_t size) {
  return detail::latch_variants().choose(call, static_cast<double>(size), [&](const Spec& spec) {
    const bool fits =
        spec.step == wanted.step && spec.mode == wanted.mode && spec.pixel == wanted.pixel;
    return fits ? detail::Fit::yes() : detail::Fit::unrelated();
  });
}

// Each tensor goes to one launch, whole.
inline void check_reach(const Tensor& tensor, const char* name) {
  if (detail::byte_range(tensor).size() > detail::max_buffer_bytes) {
    detail::fail(SYLVITE_LIMIT_EXCEEDED, name, " spans 2 GiB or more");
  }
}

inline void check_keypoints(const Tensor& keypoints) {
  detail::require(
      keypoints.dtype == SYLVITE_FLOAT32 && keypoints.rank == 2 && keypoints.shape[1] == 4,
      "keypoints must be float32[N, 4], not ", detail::Described{&keypoints});
  check_reach(keypoints, "keypoints");
}

inline Levels<int> check_image(const Tensor& image, bool may_be_float) {
  const bool typed =
      image.dtype == SYLVITE_UINT8 || (may_be_float && image.dtype == SYLVITE_FLOAT32);
  detail::require(typed && image.rank == 2, "image must be grey, as uint8[H, W]",
                  may_be_float ? " or float32[H, W]" : "", ", not ", detail::Described{&image});
  constexpr std::int64_t max_side = 65535, max_pixels = 1 << 28;
  if (std::max(image.shape[0], image.shape[1]) > max_side ||
      detail::element_count(image) > max_pixels) {
    detail::fail(SYLVITE_LIMIT_EXCEEDED, "image is ", detail::Described{&image},
                 "; the limits are 65,535 a side and 2^28 pixels");
  }
  check_reach(image, "image");
  return {static_cast<int>(image.shape[1]), static_cast<int>(image.shape[0])};
}

// Scratch for resampled copies of an image: the pyramid's levels, or OpenCV's blur.
class Atlas {
 public:
  enum Content { pyramid, blurred };

  Atlas(Call& call, const Levels<int>& image, Content content)
      : call_(&call),
        image_(image),
        content_(content),
        kernel_(choose(call, {call.device().backend == SYLVITE_CPU ? Step::level : Step::octave},
                       image.image_width)),
        pixels_(&call.scratch(
            SYLVITE_UINT8,
            {image.top(content == pyramid ? levels : 1) + atlas_padding,
             detail::round_up(image.image_width, resample_columns) + atlas_padding})) {}

  // Call it after `start`. Returns the whole atlas.
  [[nodiscard]] const Tensor& fill(const Tensor& image) const {
    if (content_ == blurred) {
      resample(image, opencv_blur, 0, 1);
      return *pixels_;
    }
    // A GPU makes an octave in one launch.
    Tensor source = image;
    for (int first = 0, last = 0; first < levels; first = ++last) {
      if (kernel_.spec.step == Step::octave) last = (octave_of(first) + 1) * levels_per_octave;
      resample(source, resampling_of(first), first, last - first + 1);
      if (resampling_of(last) == levels_per_octave) {
        source = detail::restrided(rows_from(last), SYLVITE_UINT8,
                                   {{image_.height(last), pitch()}, {image_.width(last), 1}});
      }
    }
    return *pixels_;
  }

 private:
  [[nodiscard]] std::int64_t pitch() const { return pixels_->shape[1]; }
  [[nodiscard]] Tensor rows_from(int level) const {
    return detail::slice(*pixels_, 0, image_.top(level), 1);
  }

  void resample(const Tensor& source, int resampling, int level, int count) const {
    const bool tiled = kernel_.spec.step == Step::octave;
    const Tensor planes = detail::restrided(
        rows_from(level), SYLVITE_UINT8,
        {{count, (image_.top(level + 1) - image_.top(level)) * pitch()},
         {detail::round_up(image_.height(level), tiled ? resample_rows : 1), pitch()},
         {detail::round_up(image_.width(level), tiled ? resample_columns : 1), 1}});
    if (detail::element_count(planes) == 0) return;
    call_->launch(kernel_,
                  detail::LatchResampleArguments().source(source).first(resampling).planes(planes));
  }

  Call* call_;
  Levels<int> image_;
  Content content_;
  Choice kernel_;
  const Tensor* pixels_;
};

}  // namespace sylvite::latch
