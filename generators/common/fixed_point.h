// Arithmetic on bytes and shorts, which fill narrow lanes on a CPU and whole registers on a GPU.
#pragma once

#include <Halide.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "generators/common/intrinsics.h"

namespace sylvite {

class FixedPoint : public Intrinsics {
 public:
  using Intrinsics::Intrinsics;

  // A value that fits int16, in its cheapest type. A CPU narrows quickest by saturating.
  [[nodiscard]] Expr as_short(const Expr& value) const {
    return is_gpu() ? Halide::cast<int>(value) : Halide::saturating_cast<int16_t>(value);
  }

  // Byte `index` of a row of uint32, given the word that holds it, `index / 4`.
  [[nodiscard]] Expr byte_in_row(const Expr& word, const Expr& index) const {
    if (is_gpu()) return byte_of(word, index % 4);
    return Halide::extract_bits<uint8_t>(word, 8 * (index % 4));  // A plain load, in a vector.
  }

  // `pack_bytes` for neighbours in a row of `narrow` bytes, which a CPU can just reinterpret.
  [[nodiscard]] Expr pack_row_bytes(const std::array<Expr, 4>& bytes) const {
    using namespace Halide;
    if (!is_gpu()) return concat_bits({bytes.begin(), bytes.end()});
    if (!is_cuda()) return pack_bytes(bytes);
    // By way of shorts, as a permute then takes the upper half of a product with no shift.
    const auto pair = [&](int i) {
      return reinterpret<uint32_t>(
          Internal::Shuffle::make_concat({cast<uint16_t>(bytes[i]), cast<uint16_t>(bytes[i + 1])}));
    };
    return on_nvidia("prmt_b32", {pair(0), pair(2), 0x6420}, pack_bytes(bytes));
  }

  // A value on its way to `pack_saturated`, which on a GPU limits it for free.
  [[nodiscard]] Expr to_saturate(const Expr& value) const {
    return is_gpu() ? value : Halide::saturating_cast<uint8_t>(value);
  }

  // Four such values, each limited to 0..255, as one uint32 with the first in the low byte.
  [[nodiscard]] Expr pack_saturated(const std::array<Expr, 4>& values) const {
    if (!is_gpu()) return pack_row_bytes(values);
    Expr word = Expr(0U);
    for (const int i : {2, 0}) {
      const auto byte = [&](int b) {
        return Halide::cast<uint32_t>(Halide::clamp(values[i + b], 0, 255));
      };
      word = on_nvidia("cvt_pack_sat_u8_s32_b32", {values[i + 1], values[i], word},
                       (word << 16) | (byte(1) << 8) | byte(0));
    }
    return word;
  }

  // `start` plus the bytes of a uint32 times their weights, which must fit all in int16 or all in
  // uint16.
  [[nodiscard]] Expr dot_bytes(const Expr& word, const std::array<int, 4>& weights,
                               Expr start) const {
    const auto [least, most] = std::minmax_element(weights.begin(), weights.end());
    const int at_once = *least >= INT8_MIN && *most <= INT8_MAX ? 4 : 2;
    const int bits = 32 / at_once;
    for (int first = 0; first < 4; first += at_once) {
      uint32_t packed = 0;
      Expr sum = start;
      for (int i = 0; i < at_once; ++i) {
        packed |= (static_cast<uint32_t>(weights[first + i]) & ((1U << bits) - 1)) << (bits * i);
        sum += byte_of(word, first + i) * weights[first + i];
      }
      const std::string half = first == 0 ? "dp2a_lo" : "dp2a_hi";
      const std::string name = at_once == 4 ? "dp4a" : half;
      start = on_nvidia(name + (*least < 0 ? "_s32_u32" : "_u32_u32"), {Expr(packed), word, start},
                        sum);
    }
    return start;
  }

  // `start` plus an even number of shorts times their weights, as an int32. A CPU has one
  // instruction for each pair, if the weights fit int16.
  [[nodiscard]] Expr dot_shorts(const std::vector<Expr>& values, const std::vector<int>& weights,
                                const Expr& start) const {
    using namespace Halide;
    const auto term = [&](std::size_t i) {
      if (is_gpu()) return cast<uint32_t>(values[i]) * cast<uint32_t>(weights[i]);
      return widening_mul(values[i], cast<int16_t>(weights[i]));
    };
    // Unsigned, so that Halide's simplifier does not regroup the sum with what uses it.
    Expr sum = cast<uint32_t>(start);
    for (std::size_t i = 0; i < values.size(); i += 2) sum += cast<uint32_t>(term(i) + term(i + 1));
    return cast<int32_t>(sum);
  }

  // (a * a_weight + b * b_weight) / 2^16 for two shorts, as a short. Halves round up.
  [[nodiscard]] Expr mix_shorts(const Expr& a, int a_weight, const Expr& b, int b_weight) const {
    using namespace Halide;
    if (is_gpu()) return (a * a_weight + b * b_weight + (1 << 15)) >> 16;
    // The products' upper and lower halves, which never leave their 16-bit lanes.
    const auto upper = [](const Expr& value, int weight) {
      const int units = (weight + (1 << 15)) >> 16;
      return value * units + mul_shift_right(value, cast<int16_t>(weight), 16);
    };
    const auto lower = [](const Expr& value, int weight) {
      return cast<uint16_t>(value) * cast<uint16_t>(weight);
    };
    if (b_weight == 0) return upper(a, a_weight) + cast<int16_t>(lower(a, a_weight) >> 15);
    const Expr quarters = halving_add(lower(a, a_weight), lower(b, b_weight)) >> 14;
    return upper(a, a_weight) + upper(b, b_weight) + cast<int16_t>((quarters + 1) >> 1);
  }

  // A float32 rounded to the nearest integer, times `factor`, which is under 256. The product must
  // fit int16.
  [[nodiscard]] Expr round_times(const Expr& value, const Expr& factor) const {
    // Adding 1.5 * 2^23 leaves the nearest integer in a float's low bits.
    const Expr bits = Halide::reinterpret<int>(value + 0x1.8p23F);
    return on_nvidia("dp2a_lo_s32_u32", {bits, factor, 0}, as_short(bits - 0x4B400000) * factor);
  }

  // The upper half of an int32, as a float32. CUDA converts a half with no shift.
  [[nodiscard]] Expr upper_half(const Expr& value) const {
    return Halide::cast<float>(is_gpu() ? Halide::cast<int16_t>(value >> 16) : value >> 16);
  }
};

}  // namespace sylvite
