#include "runtime/ops/sort/digits.h"

#include <algorithm>

namespace sylvite::detail {
namespace {

using sort::KeyKind;

SortDigit digit_of(const SortOrder& order, int first_bit, int width) {
  const int word = std::min(first_bit, order.key_bits() - 1) / 32;
  const std::uint32_t mask = (1U << width) - 1;
  SortDigit digit{word, KeyKind::integer, first_bit % 32U, mask, order.descending ? mask : 0, 0};
  const bool has_sign = first_bit + width == order.key_bits();

  if (order.key_type == SYLVITE_FLOAT32 || order.key_type == SYLVITE_FLOAT64) {
    digit.kind = word == 0 ? KeyKind::float64_low : KeyKind::float64_high;
    if (order.key_type == SYLVITE_FLOAT32) digit.kind = KeyKind::float32;
    // As floats of either width: a NaN; a huge negative number; zero, whose lower digits are 0.
    constexpr std::uint32_t nan = 0x7fffffff;
    const std::uint32_t least = has_sign ? 0xff000001 : 0;
    digit.padding = order.descending ? least : nan;
    return digit;
  }

  digit.padding = order.descending ? 0 : ~0U;
  if (has_sign && (order.key_type == SYLVITE_INT32 || order.key_type == SYLVITE_INT64)) {
    digit.flip ^= (mask + 1) / 2;
    digit.padding ^= 0x80000000;
  }
  if (digit.shift + width > 32) {
    digit.kind = KeyKind::straddling;
    digit.shift -= 16;
  }
  return digit;
}

}  // namespace

std::vector<SortDigit> digits_of(const SortOrder& order, int passes) {
  std::vector<SortDigit> digits;
  const auto start = [&](int pass) { return order.low_bit + (order.bits() * pass / passes); };
  digits.reserve(passes);
  for (int pass = 0; pass < passes; ++pass) {
    digits.push_back(digit_of(order, start(pass), start(pass + 1) - start(pass)));
  }
  return digits;
}

}  // namespace sylvite::detail
