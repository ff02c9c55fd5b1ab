// Floating-point tensors on the host, as doubles, for the references of the tuner and the tests.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "generators/shared/element.h"
#include "sylvite/core.hpp"

namespace sylvite::reference {

using std::int64_t;
using Values = std::vector<double>;

inline DType dtype_of(Element type) {
  return static_cast<DType>(SYLVITE_FLOAT16 + static_cast<int>(type));
}

inline int64_t count_of(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), int64_t{1}, std::multiplies<>());
}

// The relative error that the operators keep within.
inline double tolerance_of(DType dtype) {
  if (dtype == SYLVITE_FLOAT16) return 1e-3;
  if (dtype == SYLVITE_BFLOAT16) return 8e-3;
  return dtype == SYLVITE_FLOAT32 ? 1e-5 : 1e-13;
}

// float16 or bfloat16, from the definition of the formats.
class ShortFloat {
 public:
  explicit ShortFloat(DType dtype)
      : fraction_(dtype == SYLVITE_FLOAT16 ? 10 : 7), bias_((1 << (14 - fraction_)) - 1) {}

  [[nodiscard]] double decode(int bits) const {
    const int size = bits & 0x7fff;
    const int exponent = std::max(size >> fraction_, 1);
    double value = std::ldexp(size - ((exponent - 1) << fraction_), exponent - bias_ - fraction_);
    if (size >= infinity()) value = size == infinity() ? INFINITY : NAN;
    return bits == size ? value : -value;
  }

  [[nodiscard]] int encode(double value) const {
    if (std::isnan(value)) return 0x7fff;
    const int sign = std::signbit(value) ? 0x8000 : 0;
    const int exponent = std::clamp(std::ilogb(value), 1 - bias_, bias_ + 1);
    const double units = std::nearbyint(std::ldexp(std::abs(value), fraction_ - exponent));
    const double size = units + ((exponent + bias_ - 1) << fraction_);
    return sign | static_cast<int>(std::min<double>(size, infinity()));
  }

 private:
  [[nodiscard]] int infinity() const { return (2 * bias_ + 1) << fraction_; }
  int fraction_, bias_;
};

inline void store(const Values& values, DType dtype, void* data) {
  if (dtype == SYLVITE_FLOAT64) {
    std::copy(values.begin(), values.end(), static_cast<double*>(data));
  } else if (dtype == SYLVITE_FLOAT32) {
    std::copy(values.begin(), values.end(), static_cast<float*>(data));
  } else {
    std::transform(values.begin(), values.end(), static_cast<std::uint16_t*>(data),
                   [format = ShortFloat(dtype)](double value) { return format.encode(value); });
  }
}

inline Values load(const void* data, DType dtype, int64_t count, int64_t first = 0) {
  const auto from = [&](auto type) {
    const auto* begin = static_cast<const decltype(type)*>(data) + first;
    return Values(begin, begin + count);
  };
  if (dtype == SYLVITE_FLOAT64) return from(double{});
  if (dtype == SYLVITE_FLOAT32) return from(float{});
  Values values = from(std::uint16_t{});
  for (double& value : values) value = ShortFloat(dtype).decode(static_cast<int>(value));
  return values;
}

// Normally distributed, and exact in the type.
inline Values random_values(int64_t count, DType dtype, std::mt19937& random) {
  Values values(count);
  std::normal_distribution<double> normal;
  for (double& value : values) value = normal(random);
  Values stored(count);
  store(values, dtype, stored.data());
  return load(stored.data(), dtype, count);
}

// Fills a dense host tensor quickly, by repeating a run whose length is a prime.
inline void fill_randomly(const Tensor& tensor, std::mt19937& random) {
  const int64_t count = count_of({tensor.shape, tensor.shape + tensor.rank});
  const int64_t run = std::min<int64_t>(count, 65521);
  const auto size = static_cast<int64_t>(sylvite_dtype_size(tensor.dtype));
  char* data = static_cast<char*>(tensor.data) + tensor.byte_offset;
  store(random_values(run, tensor.dtype, random), tensor.dtype, data);
  for (int64_t done = run; done < count; done += run) {
    std::memcpy(data + done * size, data, std::min(run, count - done) * size);
  }
}

inline Values load(const Tensor& dense, int64_t count, int64_t first = 0) {
  return load(static_cast<const char*>(dense.data) + dense.byte_offset, dense.dtype, count, first);
}

// The same shape [N, C, H, W] with no gaps, and with the channels innermost.
inline Tensor channels_last(Tensor tensor) {
  int64_t stride = 1;
  for (const int d : {1, 3, 2, 0}) {
    tensor.strides[d] = stride;
    stride *= tensor.shape[d];
  }
  return tensor;
}

// Of a dense or channels-last host tensor [1, C, ...].
inline Values last_plane(const Tensor& tensor) {
  const int64_t first = (tensor.shape[1] - 1) * tensor.strides[1];
  int64_t area = 1;
  for (int d = 2; d < tensor.rank; ++d) area *= tensor.shape[d];
  const int64_t step = tensor.strides[tensor.rank - 1];
  if (step == 1) return load(tensor, area, first);
  Values plane(area);
  for (int64_t i = 0; i < area; ++i) plane[i] = load(tensor, 1, first + i * step)[0];
  return plane;
}

inline Values times(Values a, const Values& b) {
  std::transform(a.begin(), a.end(), b.begin(), a.begin(), std::multiplies<>());
  return a;
}

// |actual - expected| / |expected| in the Euclidean norm; NaN if either holds one. Terms that
// cancel leave their rounding behind, so the root mean square counts as `floor` at least.
inline double relative_error(const Values& actual, const Values& expected, double floor = 0) {
  if (actual.size() != expected.size()) return INFINITY;
  double error = 0;
  double size = 0;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    error += (actual[i] - expected[i]) * (actual[i] - expected[i]);
    size += expected[i] * expected[i];
  }
  size = std::max(size, floor * floor * static_cast<double>(actual.size()));
  return error == 0 ? 0 : std::sqrt(error / size);
}

// Empty if the error is within the type's tolerance.
inline std::string excess_error(const Values& actual, const Values& expected, DType dtype) {
  const double error = relative_error(actual, expected);
  return error <= tolerance_of(dtype) ? "" : "the relative error is " + std::to_string(error);
}

}  // namespace sylvite::reference
