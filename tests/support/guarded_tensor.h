// A tensor on the context's device, with poison round it and in its gaps.
#pragma once

#include <cstdint>
#include <vector>

#include "sylvite/core.hpp"

namespace sylvite::test {

class GuardedTensor {
 public:
  // Dense if `strides` is empty. The lowest element lies `shift` elements past an aligned address.
  GuardedTensor(const Context& context, DType dtype, const Shape& shape, const Shape& strides = {},
                std::int64_t shift = 0);

  operator const Tensor&() const { return tensor_; }
  [[nodiscard]] const Tensor& tensor() const { return tensor_; }

  // Both take the elements in row-major order. Reading fails the test if any poison has changed.
  template <class T>
  void write(const std::vector<T>& values) const {
    write_bytes(values.data(), values.size() * sizeof(T));
  }
  template <class T>
  [[nodiscard]] std::vector<T> read() const {
    std::vector<T> values(dense_bytes() / sizeof(T));
    read_bytes(values.data());
    return values;
  }

  // Whether even the elements are still poison.
  [[nodiscard]] bool untouched() const;

  static constexpr std::uint8_t poison = 0xFD;

 private:
  [[nodiscard]] std::size_t dense_bytes() const;
  [[nodiscard]] std::vector<std::uint8_t> download() const;
  [[nodiscard]] Tensor dense_view(const void* data) const;
  [[nodiscard]] Tensor within(std::vector<std::uint8_t>& image) const;
  void write_bytes(const void* data, std::size_t bytes) const;
  void read_bytes(void* data) const;

  Context context_;
  Tensor tensor_;
  Array memory_;
};

}  // namespace sylvite::test
