#include "tests/support/guarded_tensor.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "runtime/core/tensor.h"

namespace sylvite::test {
namespace {

constexpr std::int64_t guard_bytes = 1024;

Tensor placed(DType dtype, const Shape& shape, const Shape& strides, std::int64_t shift) {
  Tensor tensor = view(nullptr, dtype, shape);
  std::copy(strides.begin(), strides.end(), tensor.strides);
  tensor.byte_offset =
      guard_bytes + (shift * detail::element_size(tensor)) - detail::byte_range(tensor).begin;
  return tensor;
}

bool all_poison(const std::vector<std::uint8_t>& bytes) {
  return std::all_of(bytes.begin(), bytes.end(), [](auto b) { return b == GuardedTensor::poison; });
}

}  // namespace

GuardedTensor::GuardedTensor(const Context& context, DType dtype, const Shape& shape,
                             const Shape& strides, std::int64_t shift)
    : context_(context),
      tensor_(placed(dtype, shape, strides, shift)),
      memory_(context.allocate(SYLVITE_UINT8, {detail::byte_range(tensor_).end + guard_bytes})) {
  tensor_.data = memory_.tensor().data;
  tensor_.location = memory_.tensor().location;
  const std::vector<std::uint8_t> image(memory_.tensor().shape[0], poison);
  context_.copy(view(image.data(), {memory_.tensor().shape[0]}), memory_);
}

std::size_t GuardedTensor::dense_bytes() const {
  return detail::element_count(tensor_) * detail::element_size(tensor_);
}

std::vector<std::uint8_t> GuardedTensor::download() const {
  std::vector<std::uint8_t> image(memory_.tensor().shape[0]);
  context_.copy(memory_, view(image.data(), {memory_.tensor().shape[0]}));
  return image;
}

Tensor GuardedTensor::dense_view(const void* data) const {
  return view(data, tensor_.dtype, Shape(tensor_.shape, tensor_.shape + tensor_.rank));
}

Tensor GuardedTensor::within(std::vector<std::uint8_t>& image) const {
  Tensor host = tensor_;
  host.data = image.data();
  host.location = SYLVITE_CPU;
  return host;
}

void GuardedTensor::write_bytes(const void* data, std::size_t bytes) const {
  ASSERT_EQ(bytes, dense_bytes());
  std::vector<std::uint8_t> image(memory_.tensor().shape[0], poison);
  detail::copy_elements(dense_view(data), within(image));
  context_.copy(view(image.data(), {memory_.tensor().shape[0]}), memory_);
}

void GuardedTensor::read_bytes(void* data) const {
  std::vector<std::uint8_t> image = download();
  detail::copy_elements(within(image), dense_view(data));
  const std::vector<std::uint8_t> blank(dense_bytes(), poison);
  detail::copy_elements(dense_view(blank.data()), within(image));
  EXPECT_TRUE(all_poison(image)) << "bytes outside the tensor were written";
}

bool GuardedTensor::untouched() const { return all_poison(download()); }

}  // namespace sylvite::test
