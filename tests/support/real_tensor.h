// Guarded floating-point tensors that are written and read as doubles.
#pragma once

#include <gtest/gtest.h>

#include <array>

#include "runtime/check/real_values.h"
#include "tests/support/guarded_tensor.h"

namespace sylvite::test {

using reference::Values;

inline constexpr std::array<DType, 4> real_dtypes{SYLVITE_FLOAT16, SYLVITE_BFLOAT16,
                                                  SYLVITE_FLOAT32, SYLVITE_FLOAT64};

enum class Arrangement { dense, channels_last, gaps, reversed };

inline constexpr std::array<Arrangement, 4> arrangements{
    Arrangement::dense, Arrangement::channels_last, Arrangement::gaps, Arrangement::reversed};

inline Shape strides_for(const Shape& shape, Arrangement arrangement) {
  std::vector<std::size_t> order(shape.size());  // Innermost first.
  std::iota(order.rbegin(), order.rend(), 0);
  if (arrangement == Arrangement::channels_last && shape.size() > 2) {
    std::rotate(order.begin(), order.end() - 2, order.end() - 1);
  }
  const bool gaps = arrangement == Arrangement::gaps;
  Shape strides(shape.size());
  std::int64_t stride = gaps ? 2 : 1;
  for (const std::size_t d : order) {
    strides[d] = arrangement == Arrangement::reversed ? -stride : stride;
    stride = stride * shape[d] + (gaps ? 1 : 0);
  }
  return strides;
}

class RealTensor : public GuardedTensor {
 public:
  // With gaps, it also starts one element past an aligned address.
  RealTensor(const Context& context, DType dtype, const Shape& shape,
             Arrangement arrangement = Arrangement::dense, const Values& values = {})
      : GuardedTensor(context, dtype, shape, strides_for(shape, arrangement),
                      arrangement == Arrangement::gaps ? 1 : 0),
        count_(reference::count_of(shape)) {
    if (values.empty()) return;
    std::vector<std::uint8_t> bytes(values.size() * sylvite_dtype_size(dtype));
    reference::store(values, dtype, bytes.data());
    write(bytes);
  }

  [[nodiscard]] Values values() const {
    return reference::load(read<std::uint8_t>().data(), tensor().dtype, count_);
  }

  // `floor` is as for relative_error.
  [[nodiscard]] testing::AssertionResult is_near(const Values& expected, double floor = 0) const {
    const double error = reference::relative_error(values(), expected, floor);
    if (error <= reference::tolerance_of(tensor().dtype)) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "the relative error is " << error;
  }

 private:
  std::int64_t count_;
};

}  // namespace sylvite::test
