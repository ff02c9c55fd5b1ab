// A tensor [1, C, H, W] that spans more than 2 GiB, of which tests touch single planes.
#pragma once

#include <gtest/gtest.h>

#include "runtime/check/real_values.h"
#include "runtime/core/tensor.h"

namespace sylvite::test {

class HugeTensor {
 public:
  // What takes up the room. Gaps cost neither time nor memory on a CPU.
  enum class Filled { with_planes, between_planes, between_rows };

  static constexpr DType dtype = SYLVITE_FLOAT32;
  static constexpr std::int64_t elements = (std::int64_t{17} << 27) / sizeof(float);

  static std::vector<Filled> ways_for(const Device& device) {
    std::vector ways{Filled::between_planes, Filled::between_rows};
    if (device.is_gpu != 0) ways.push_back(Filled::with_planes);
    return ways;
  }
  // For planes of `area` elements or more.
  static std::int64_t planes_for(Filled filled, std::int64_t area) {
    return filled == Filled::with_planes ? elements / area : 3;
  }

  HugeTensor(const Context& context, const Shape& shape, Filled filled)
      : context_(context), tensor_(view(nullptr, dtype, shape, context.device().backend)) {
    if (filled == Filled::between_planes) tensor_.strides[1] = elements / (shape[1] - 1);
    if (filled == Filled::between_rows) {
      tensor_.strides[1] = shape[3];
      tensor_.strides[2] = elements / (shape[2] - 1);
    }
    memory_ = context.allocate(SYLVITE_UINT8, {detail::byte_range(tensor_).size()});
    tensor_.data = memory_.tensor().data;
  }

  operator const Tensor&() const { return tensor_; }

  void write_last_plane(const reference::Values& values) const {
    std::vector<float> plane(values.begin(), values.end());
    for_each_row(plane, [&](const Tensor& host, const Tensor& row) { context_.copy(host, row); });
  }

  [[nodiscard]] std::string error_of_last_plane(const reference::Values& expected) const {
    std::vector<float> plane(expected.size());
    for_each_row(plane, [&](const Tensor& host, const Tensor& row) { context_.copy(row, host); });
    return reference::excess_error({plane.begin(), plane.end()}, expected, dtype);
  }

 private:
  template <class Body>
  void for_each_row(std::vector<float>& plane, const Body& body) const {
    const std::int64_t width = tensor_.shape[3];
    const Tensor last = detail::slice(tensor_, 1, tensor_.shape[1] - 1, 1);
    for (std::int64_t y = 0; y < tensor_.shape[2]; ++y) {
      body(view(&plane[y * width], {width}),
           detail::restrided(detail::slice(last, 2, y, 1), dtype, {{width, 1}}));
    }
  }

  Context context_;
  Tensor tensor_;
  Array memory_{{}, nullptr};
};

}  // namespace sylvite::test
