// The arithmetic of resampling along one axis.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "runtime/core/error.h"

namespace sylvite::detail {

// These keep every coordinate within 32 bits.
inline constexpr int max_factor = 1024;
inline constexpr int64_t max_axis_samples = int64_t{1} << 28;

constexpr int64_t floor_divide(int64_t value, int64_t unit) {
  return value / unit - (value % unit < 0 ? 1 : 0);
}

struct Range {
  int64_t first;
  int64_t count;
};

struct Axis {
  int up = 1;
  int down = 1;
  int taps = 1;
  int64_t pad = 0;  // Before the first sample.

  // Kernels take the padding as whole inputs, and a phase.
  [[nodiscard]] int32_t margin() const { return static_cast<int32_t>(floor_divide(pad, up)); }
  [[nodiscard]] int32_t lag() const { return static_cast<int32_t>(up * (margin() + 1) - 1 - pad); }

  // The inputs under a run of outputs; at least one, even if they lie wholly in the padding.
  [[nodiscard]] Range inputs_for(Range outputs, int64_t input_size) const {
    const auto input_at = [&](int64_t position) {
      return std::clamp<int64_t>(floor_divide(position - pad, up), 0, input_size - 1);
    };
    const int64_t first = input_at(outputs.first * down);
    return {first, input_at((outputs.first + outputs.count - 1) * down + taps - 1) - first + 1};
  }
  [[nodiscard]] int64_t most_inputs_for(int64_t outputs) const {
    return ((outputs - 1) * down + taps - 1) / up + 2;
  }

  // The same resampling, between views that start at this input and this output.
  [[nodiscard]] Axis from(int64_t input, int64_t output) const {
    return {up, down, taps, pad + input * up - output * down};
  }

  // With the filter flipped, this carries gradients from the outputs back to the inputs.
  [[nodiscard]] Axis transposed() const { return {down, up, taps, taps - 1 - pad}; }
};

inline void check_factor(int factor, const char* name) {
  require(factor >= 1, name, " is ", factor, "; it must be 1 or more");
  if (factor > max_factor) fail(SYLVITE_LIMIT_EXCEEDED, name, " is above ", max_factor);
}

// The size of the result along `side`: "width" or "height".
inline int64_t output_size(const Axis& axis, int64_t input_size, int64_t pad_after,
                           const char* side) {
  require(input_size >= 1, "x's ", side, " is ", input_size, "; it must be 1 or more");
  if (input_size > max_axis_samples ||
      input_size * axis.up + std::abs(axis.pad) + std::abs(pad_after) > max_axis_samples) {
    fail(SYLVITE_LIMIT_EXCEEDED, "x's ", side, ", upsampled and with padding, is above 2^28");
  }
  const int64_t padded = input_size * axis.up + axis.pad + pad_after;
  require(padded >= axis.taps, "the output would be empty: x's ", side,
          ", upsampled and with padding, is ", padded, ", but filtering takes ", axis.taps);
  return (padded - axis.taps) / axis.down + 1;
}

}  // namespace sylvite::detail
