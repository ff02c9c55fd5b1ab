// The arguments of a generated function, by name. For each generator the build derives a class from
// NamedArguments, with a setter for each of the generator's own inputs and outputs:
//
//   call.launch(choice, SkeletonArguments().image(x).radius(radius).output(y));
//
// A name that the generator does not have, or a scalar of another type, does not compile. A launch
// refuses an argument that the variant needs and the driver has not set.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

#include "sylvite/core.hpp"

namespace sylvite::sdk {

// Where a generated function's parameter is among the buffers or the scalars of ArgumentValues.
using ArgumentSlot = std::uint16_t;

// Takes a T and nothing that converts to one, so that no argument is narrowed in silence.
template <class T>
struct Exactly {
  template <class Given, class = std::enable_if_t<std::is_same_v<Given, T>>>
  Exactly(Given given) : value(given) {}
  T value;
};

// What a launch reads. A tensor becomes a Halide buffer with its dimensions reversed and every min
// 0. Only the size of its elements must match the generator's, so float16 can be read as uint16.
struct ArgumentValues {
  const char* generator;
  const Tensor* buffers;
  const bool* has_buffer;
  const double* scalars;  // A double holds each type of scalar exactly.
  const bool* has_scalar;
};

template <std::size_t Buffers, std::size_t Scalars>
class NamedArguments {
 public:
  [[nodiscard]] ArgumentValues values() const {
    return {generator_, buffers_.data(), has_buffer_.data(), scalars_.data(), has_scalar_.data()};
  }

 protected:
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): a value is read only once it is set.
  explicit NamedArguments(const char* generator) : generator_(generator) {}

  void set(std::size_t slot, const Tensor& tensor) {
    buffers_[slot] = tensor;
    has_buffer_[slot] = true;
  }
  template <class T>
  void set(std::size_t slot, Exactly<T> scalar) {
    scalars_[slot] = scalar.value;
    has_scalar_[slot] = true;
  }
  [[nodiscard]] std::size_t checked(std::size_t index, std::size_t count) const {
    if (index < count) return index;
    throw Error(SYLVITE_INTERNAL_ERROR,
                generator_ + (" has no argument number " + std::to_string(index)));
  }

 private:
  const char* generator_;
  std::array<Tensor, Buffers> buffers_;
  std::array<double, Scalars> scalars_;
  std::array<bool, Buffers> has_buffer_{};
  std::array<bool, Scalars> has_scalar_{};
};

// A setter has its argument's name, which may hide any member of the base class.
template <std::size_t Buffers, std::size_t Scalars>
ArgumentValues values_of(const NamedArguments<Buffers, Scalars>& arguments) {
  return arguments.values();
}

}  // namespace sylvite::sdk
