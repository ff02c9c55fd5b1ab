// Rounding to float16 and bfloat16 on the host.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "generators/shared/element.h"

namespace sylvite::detail {

class HalfFloat {
 public:
  explicit HalfFloat(Element type)
      : fraction_bits_(type == Element::f16 ? 10 : 7),
        least_exponent_(type == Element::f16 ? -14 : -126) {}

  // The largest relative error of rounding a normal number.
  [[nodiscard]] double rounding() const { return power_of_two(-fraction_bits_ - 1); }
  [[nodiscard]] double least_normal() const { return power_of_two(least_exponent_); }
  [[nodiscard]] double greatest() const {
    return power_of_two(2 - least_exponent_) * (1 - rounding());
  }

  // To nearest, ties to even. What is too large becomes infinite.
  [[nodiscard]] double rounded(double value) const {
    if (std::abs(value) > 2 * greatest()) return std::copysign(INFINITY, value);
    // Beside this number, the last bit of a double is worth the last bit of the result.
    const double shifter = 0x1.8p52 * power_of_two(exponent_of(value) - fraction_bits_);
    const double result = (value + shifter) - shifter;
    return std::abs(result) > greatest() ? std::copysign(INFINITY, value) : result;
  }

  [[nodiscard]] std::uint32_t bits(double value) const {
    const double size = std::min(std::abs(rounded(value)), power_of_two(2 - least_exponent_));
    const int exponent = exponent_of(size);
    // A normal number's leading 1 carries into the exponent's field, which makes up its bias.
    const auto fraction = static_cast<int>(size * power_of_two(fraction_bits_ - exponent));
    return (value < 0 ? 0x8000U : 0U) + ((exponent - least_exponent_) << fraction_bits_) + fraction;
  }
  // The value in both halves of a word.
  [[nodiscard]] std::uint32_t pair(double value) const { return bits(value) * 0x10001; }

 private:
  // These two work on a double's bits, because the library's functions would be most of the time
  // that a call takes on the host.
  static double power_of_two(int exponent) {
    const std::uint64_t bits = static_cast<std::uint64_t>(exponent + 1023) << 52;
    double value = 0;
    std::memcpy(&value, &bits, sizeof value);
    return value;
  }
  [[nodiscard]] int exponent_of(double value) const {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    return std::max(static_cast<int>(bits >> 52 & 0x7ff) - 1023, least_exponent_);
  }

  int fraction_bits_;
  int least_exponent_;
};

}  // namespace sylvite::detail
