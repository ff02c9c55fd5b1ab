// Compares the library, which runs each operator's decomposition, with the operator's formula.
#pragma once

#include <Halide.h>

#include <cmath>
#include <random>
#include <vector>

#include "tests/support/backend_test.h"

namespace sylvite::test {

using Halide::Buffer;

class Formula : public BackendTest {
 protected:
  // Shapes are in Halide's order, the innermost dimension first. Values are in [low, high].
  template <class T>
  Buffer<T> random(const std::vector<int>& shape, T low, T high) {
    Buffer<T> buffer(shape);
    for (T& value : buffer) {
      if constexpr (std::is_floating_point_v<T>) {
        value = std::uniform_real_distribution<T>(low, high)(random_);
      } else {
        value = static_cast<T>(std::uniform_int_distribution<int64_t>(low, high)(random_));
      }
    }
    return buffer;
  }

 private:
  std::mt19937 random_{1};
};

Halide::ImageParam input(const Buffer<>& buffer);

// A formula for the CPU, with each Func computed once. It is compiled at its first use.
class Compiled {
 public:
  explicit Compiled(const Halide::Func& formula);
  [[nodiscard]] Buffer<> evaluate(const std::vector<int>& shape) const;

 private:
  Halide::Pipeline pipeline_;
};

// The same memory, with its dimensions reversed, and with outer ones of size 1 up to `rank`.
template <class T>
Tensor tensor(const Buffer<T>& buffer, int rank = 0) {
  Shape shape;
  for (int d = std::max(rank, buffer.dimensions()) - 1; d >= 0; --d) {
    shape.push_back(d < buffer.dimensions() ? buffer.dim(d).extent() : 1);
  }
  return view(buffer.data(), shape);
}

// Whether the formula gives `result` over its whole shape.
template <class T>
testing::AssertionResult gives(const Compiled& formula, const Buffer<T>& result,
                               double tolerance = 0) {
  std::vector<int> shape(result.dimensions());
  for (int d = 0; d < result.dimensions(); ++d) shape[d] = result.dim(d).extent();
  const Buffer<T> expected = formula.evaluate(shape);
  for (std::size_t i = 0; i < result.number_of_elements(); ++i) {
    const auto wanted = static_cast<double>(expected.data()[i]);
    const auto got = static_cast<double>(result.data()[i]);
    if (std::abs(wanted - got) <= tolerance || (std::isnan(wanted) && std::isnan(got))) continue;
    return testing::AssertionFailure()
           << "element " << i << " is " << got << ", but the formula gives " << wanted;
  }
  return testing::AssertionSuccess();
}

template <class T>
testing::AssertionResult gives(const Halide::Func& formula, const Buffer<T>& result,
                               double tolerance = 0) {
  return gives(Compiled(formula), result, tolerance);
}

}  // namespace sylvite::test
