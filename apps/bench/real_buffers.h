// Device tensors for the floating-point operators' benchmarks.
#pragma once

#include <vector>

#include "autotune/real_values.h"
#include "sylvite/core.hpp"

namespace sylvite::bench {

inline std::size_t bytes_in(DType dtype, const Shape& shape) {
  return reference::count_of(shape) * sylvite_dtype_size(dtype);
}

// Normally distributed values: one host buffer, uploaded as often as it takes.
inline Array random_array(const Context& context, DType dtype, const Shape& shape) {
  const std::int64_t count = reference::count_of(shape);
  const auto size = static_cast<std::int64_t>(sylvite_dtype_size(dtype));
  const std::int64_t run = std::min<std::int64_t>(count, 1 << 21);
  std::vector<std::uint8_t> bytes(run * size);
  std::mt19937 random(1);
  reference::fill_randomly(view(bytes.data(), dtype, {run}), random);

  Array array = context.allocate(dtype, shape);
  for (std::int64_t done = 0; done < count; done += run) {
    const Shape part{std::min(run, count - done)};
    Tensor destination = view(array.tensor().data, dtype, part, array.tensor().location);
    destination.byte_offset = done * size;
    context.copy(view(bytes.data(), dtype, part), destination);
  }
  return array;
}

}  // namespace sylvite::bench
