// Checks and arguments shared by the operators on floating-point tensors.
#pragma once

#include <array>

#include "generators/shared/element.h"
#include "runtime/core/error.h"
#include "runtime/core/tensor.h"

namespace sylvite::detail {

inline Element element_of(const Tensor& tensor, const char* name) {
  require(tensor.dtype >= SYLVITE_FLOAT16, name, " is ", name_of(tensor.dtype),
          "; it must be float16, bfloat16, float32 or float64");
  return static_cast<Element>(tensor.dtype - SYLVITE_FLOAT16);
}

inline DType dtype_of(Element element) {
  return static_cast<DType>(SYLVITE_FLOAT16 + static_cast<int>(element));
}

// The largest relative error of rounding to the type.
inline double rounding_of(Element type) {
  constexpr std::array by_type{0x1p-11, 0x1p-8, 0x1p-24, 0x1p-53};
  return by_type.at(static_cast<std::size_t>(type));
}

}  // namespace sylvite::detail
