// What one fused filtered_lrelu kernel is compiled for.
#pragma once

#include "generators/shared/element.h"

namespace sylvite::filtered_lrelu {

enum class Signs {
  none,
  write,  // The forward pass of training.
  read    // Derivatives: the stored signs stand in for the activation.
};

// A word of signs holds 16 samples of a row, the first in the top two bits: whether it was
// negative, then whether it was clamped.
inline constexpr int samples_per_word = 16;

// As a number of separable terms: the filter is applied tap by tap in two dimensions.
inline constexpr int dense = 0;

// Which decomposition a kernel has.
enum class Method {
  scalar,        // float32 multiply-adds, on any device.
  tensor_cores,  // Banded matrix products. Signs are exact.
  fast_signs     // The same, with signs from 16-bit values.
};

struct Spec {
  Method method = Method::scalar;
  Element type = Element::f32;
  Signs signs = Signs::none;
  int up = 1;
  int down = 1;
  int taps = 1;  // Per unit of a factor. A factor of 1 has a single tap.
  // Each filter is a sum of this many products of a column and a row, or `dense`.
  int up_terms = 1;
  int down_terms = 1;

  void declare(SpecFields& field) {
    field("method", method, {"scalar", "tensor_cores", "fast_signs"});
    declare_element(field, "type", type);
    field("signs", signs, {"none", "write", "read"});
    field("up", up);
    field("down", down);
    field("taps", taps);
    field("up_terms", up_terms);
    field("down_terms", down_terms);
  }

  [[nodiscard]] bool on_tensor_cores() const { return method != Method::scalar; }
  // Whether the upsampling passes carry a high and a low part of each value.
  [[nodiscard]] bool splits_sums() const {
    return method == Method::tensor_cores && signs == Signs::write;
  }
  [[nodiscard]] bool activates_in_float32() const {
    return signs != Signs::read && (splits_sums() || type == Element::bf16);
  }

  [[nodiscard]] bool pointwise() const { return up == 1 && down == 1; }
  // Whether the leaky ReLU is x + bend * |x|, which is one multiply-add. Rounding the bend to
  // float32 changes a small slope by more than float32 results may err, so those types compare.
  [[nodiscard]] bool bends() const {
    return signs != Signs::read && !pointwise() && bytes_of(type) == 2;
  }
  [[nodiscard]] int up_size() const { return up == 1 ? 1 : up * taps; }
  [[nodiscard]] int down_size() const { return down == 1 ? 1 : down * taps; }

  // The upsampling row has room to be delayed by the lag.
  [[nodiscard]] int up_row_size() const { return up_size() + up - 1; }
  // A downsampling filter of several terms must be symmetric, and only half its taps are given.
  [[nodiscard]] bool folds_down_filter() const { return down_terms > 1; }
  [[nodiscard]] int down_taps() const { return down_size() / (folds_down_filter() ? 2 : 1); }

  // How many values each row keeps for an output column, between the two downsampling steps.
  [[nodiscard]] int narrow_terms() const { return down_terms == dense ? down : down_terms; }

  // How many upsampled samples a run of outputs needs, and how many inputs a run of those.
  [[nodiscard]] int samples_for(int outputs) const { return down * (outputs - 1) + down_size(); }
  [[nodiscard]] int inputs_for(int samples) const {
    return (samples - 1) / up + (up_row_size() + up - 1) / up;
  }
};

}  // namespace sylvite::filtered_lrelu
