// What one bias_act kernel is compiled for.
#pragma once

#include "generators/shared/element.h"

namespace sylvite::bias_act {

// The shapes behind the nine activations. Every kernel holds them all, and branches once.
enum class Curve {
  leaky,  // linear, relu and lrelu
  tanh,
  sigmoid,
  elu,  // and selu
  softplus,
  swish,
  leaky_output  // First derivatives only: the input is the result of `leaky`, gain and clamp.
};

enum class Layout {
  flat,    // One run of whole, aligned vectors.
  strided  // `strided_rank` dimensions with any strides.
};

inline constexpr int strided_rank = 4;
inline constexpr int vector_bytes = 16;

struct Spec {
  Element type = Element::f32;
  int order = 0;  // Of the derivative, which is multiplied by as many tensors: dy, then ddx.
  Layout layout = Layout::strided;

  void declare(SpecFields& field) {
    declare_element(field, "type", type);
    field("order", order);
    field("layout", layout, {"flat", "strided"});
  }

  [[nodiscard]] int rank() const { return layout == Layout::flat ? 1 : strided_rank; }
  [[nodiscard]] int lanes() const { return vector_bytes / bytes_of(type); }
  // Flat tensors are moved as 32-bit words, because only those get a GPU's widest accesses.
  [[nodiscard]] bool paired() const { return layout == Layout::flat && bytes_of(type) == 2; }
  [[nodiscard]] int words() const { return lanes() / (paired() ? 2 : 1); }
  [[nodiscard]] int curves() const {
    return static_cast<int>(order == 1 ? Curve::leaky_output : Curve::swish) + 1;
  }
};

}  // namespace sylvite::bias_act
