// Cutting [N, C, H, W] tensors into runs of planes that one launch can take.
#pragma once

#include <algorithm>
#include <cstdlib>

#include "runtime/core/call.h"

namespace sylvite::detail {

// Half of a buffer's reach is for stepping between planes, and half for within one.
inline constexpr int64_t max_plane_bytes = max_buffer_bytes / 2;

// The bytes that some rows of one plane span.
inline int64_t plane_bytes(const Tensor& tensor, int64_t rows) {
  return byte_range(
             restrided(tensor, tensor.dtype, {{rows, tensor.strides[2]}, dimension(tensor, 3)}))
      .size();
}

// Some channels of one image, or all the channels of some images.
struct Planes {
  int64_t image, channel;  // The first.
  int64_t channels, count;

  // As [plane, H, W].
  [[nodiscard]] Tensor of(const Tensor& tensor) const {
    const Tensor first = slice(slice(tensor, 0, image, 1), 1, channel, 1);
    return restrided(first, tensor.dtype,
                     {{count, stride(tensor)}, dimension(tensor, 2), dimension(tensor, 3)});
  }

  // Kernels always take a bias; where there is none they ignore an element of their input.
  [[nodiscard]] Tensor bias_or(const Tensor* bias, const Tensor& input) const {
    return bias ? slice(*bias, 0, channel, channels) : restrided(input, input.dtype, {{1, 1}});
  }

  static int64_t stride(const Tensor& tensor) {
    return tensor.strides[tensor.shape[1] == 1 ? 0 : 1];
  }
};

// The tensors have the same N and C, and may be null after the first.
template <class Body>
void for_each_run_of_planes(std::initializer_list<const Tensor*> tensors, int64_t most,
                            const Body& body) {
  const int64_t images = (*tensors.begin())->shape[0];
  const int64_t channels = (*tensors.begin())->shape[1];
  most = std::min(most, max_grid_extent);
  bool evenly_spaced = true;
  for (const Tensor* tensor : tensors) {
    if (!tensor) continue;
    const int64_t stride = Planes::stride(*tensor);
    const int64_t step = std::max<int64_t>(1, std::abs(stride));
    most = std::min(most, 1 + max_plane_bytes / element_size(*tensor) / step);
    // A broadcast tensor spans few bytes, but Halide also limits a buffer's count of elements.
    const int64_t area = std::max<int64_t>(1, tensor->shape[2] * tensor->shape[3]);
    most = std::min(most, std::max<int64_t>(1, INT32_MAX / area));
    evenly_spaced = evenly_spaced && tensor->strides[0] == channels * stride;
  }

  const int64_t images_at_once = evenly_spaced ? std::max<int64_t>(1, most / channels) : 1;
  for (int64_t image = 0; image < images; image += images_at_once) {
    for (int64_t channel = 0; channel < channels; channel += most) {
      const int64_t taken = std::min(most, channels - channel);
      body(Planes{image, channel, taken, taken * std::min(images_at_once, images - image)});
    }
  }
}

}  // namespace sylvite::detail
