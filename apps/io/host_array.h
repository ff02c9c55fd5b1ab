// A dense, row-major array in host memory.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <sylvite/core.hpp>
#include <vector>

namespace sylvite::io {

constexpr std::int64_t max_array_bytes = std::int64_t{1} << 32;

// Throws if that is over max_array_bytes.
std::size_t byte_count(DType dtype, const Shape& shape);

// "2 x 480 x 640"
std::string to_string(const Shape& shape);

struct HostArray {
  // All zeros.
  HostArray(DType element, Shape extents)
      : dtype(element), shape(std::move(extents)), bytes(byte_count(dtype, shape)) {}

  [[nodiscard]] Tensor tensor() const { return view(bytes.data(), dtype, shape); }
  [[nodiscard]] std::size_t size() const { return bytes.size() / sylvite_dtype_size(dtype); }
  [[nodiscard]] std::string_view raw() const {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
  }

  DType dtype;
  Shape shape;
  std::vector<std::uint8_t> bytes;
};

// Dimension i of the result is dimension order[i] of `array`.
HostArray transposed(const HostArray& array, const std::vector<int>& order);

// The elements of a host view with any strides.
HostArray gathered(const Tensor& source);

// The value of an element, counted in row-major order.
double value_at(const HostArray& array, std::size_t index);

HostArray to_float32(const HostArray& array);

}  // namespace sylvite::io
