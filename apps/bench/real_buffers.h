// Device tensors for the floating-point operators' benchmarks.
#pragma once

#include <map>
#include <vector>

#include "apps/bench/harness.h"
#include "runtime/check/real_values.h"

namespace sylvite::bench {

inline std::size_t bytes_in(DType dtype, const Shape& shape) {
  return reference::count_of(shape) * sylvite_dtype_size(dtype);
}

// Normally distributed values, which repeat after a prime count.
inline Array random_array(const Context& context, DType dtype, const Shape& shape) {
  constexpr std::int64_t run = 65521;
  static std::map<DType, std::vector<std::uint8_t>> noise;
  const auto [entry, is_new] = noise.try_emplace(dtype, bytes_in(dtype, {run}));
  const Tensor list = view(entry->second.data(), dtype, {run});
  if (is_new) {
    std::mt19937 random(1);
    reference::fill_randomly(list, random);
  }
  return repeated(context, list, shape);
}

}  // namespace sylvite::bench
