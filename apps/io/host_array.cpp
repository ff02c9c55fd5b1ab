#include "apps/io/host_array.h"

#include <cmath>
#include <cstring>

namespace sylvite::io {
namespace {

template <class T>
T load(const HostArray& array, std::size_t index) {
  T value;
  std::memcpy(&value, &array.bytes[index * sizeof(T)], sizeof(T));
  return value;
}

double from_float16(std::uint16_t bits) {
  const int exponent = (bits >> 10) & 31;
  const int fraction = bits & 1023;
  double magnitude = std::ldexp(exponent == 0 ? 2 * fraction : 1024 + fraction, exponent - 25);
  if (exponent == 31) magnitude = fraction == 0 ? INFINITY : NAN;
  return (bits >> 15) != 0 ? -magnitude : magnitude;
}

void gather(const Tensor& source, int dimension, const std::uint8_t* from, std::uint8_t*& to) {
  const auto size = static_cast<std::int64_t>(sylvite_dtype_size(source.dtype));
  if (dimension == source.rank) {
    std::memcpy(to, from, size);
    to += size;
    return;
  }
  for (std::int64_t i = 0; i < source.shape[dimension]; ++i) {
    gather(source, dimension + 1, from + (i * source.strides[dimension] * size), to);
  }
}

}  // namespace

std::size_t byte_count(DType dtype, const Shape& shape) {
  // An empty array counts as if its zeros were ones, which bounds every loop over it.
  auto bytes = static_cast<double>(sylvite_dtype_size(dtype));
  bool empty = false;
  for (const std::int64_t extent : shape) {
    empty = empty || extent == 0;
    bytes *= extent == 0 ? 1 : static_cast<double>(extent);
  }
  if (bytes > static_cast<double>(max_array_bytes)) {
    throw std::runtime_error("an array of " + to_string(shape) + " is over the limit of 4 GiB");
  }
  return empty ? 0 : static_cast<std::size_t>(bytes);
}

std::string to_string(const Shape& shape) {
  std::string text;
  for (const std::int64_t extent : shape) {
    text += (text.empty() ? "" : " x ") + std::to_string(extent);
  }
  return text.empty() ? "()" : text;
}

HostArray gathered(const Tensor& source) {
  HostArray result(source.dtype, Shape(source.shape, source.shape + source.rank));
  std::uint8_t* to = result.bytes.data();
  gather(source, 0, static_cast<const std::uint8_t*>(source.data) + source.byte_offset, to);
  return result;
}

HostArray transposed(const HostArray& array, const std::vector<int>& order) {
  const Tensor dense = array.tensor();
  Tensor permuted = dense;
  for (int d = 0; d < dense.rank; ++d) {
    permuted.shape[d] = dense.shape[order[d]];
    permuted.strides[d] = dense.strides[order[d]];
  }
  return gathered(permuted);
}

double value_at(const HostArray& array, std::size_t index) {
  switch (array.dtype) {
    case SYLVITE_UINT8: return load<std::uint8_t>(array, index);
    case SYLVITE_INT8: return load<std::int8_t>(array, index);
    case SYLVITE_UINT16: return load<std::uint16_t>(array, index);
    case SYLVITE_INT16: return load<std::int16_t>(array, index);
    case SYLVITE_UINT32: return load<std::uint32_t>(array, index);
    case SYLVITE_INT32: return load<std::int32_t>(array, index);
    case SYLVITE_UINT64: return static_cast<double>(load<std::uint64_t>(array, index));
    case SYLVITE_INT64: return static_cast<double>(load<std::int64_t>(array, index));
    case SYLVITE_FLOAT16: return from_float16(load<std::uint16_t>(array, index));
    case SYLVITE_FLOAT32: return load<float>(array, index);
    case SYLVITE_FLOAT64: return load<double>(array, index);
    default: throw std::runtime_error("no file format here holds bfloat16");
  }
}

HostArray to_float32(const HostArray& array) {
  HostArray result(SYLVITE_FLOAT32, array.shape);
  for (std::size_t i = 0, count = array.size(); i < count; ++i) {
    const auto value = static_cast<float>(value_at(array, i));
    std::memcpy(&result.bytes[i * sizeof(float)], &value, sizeof(float));
  }
  return result;
}

}  // namespace sylvite::io
