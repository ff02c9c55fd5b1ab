#include "generators/jpeg/dct.h"

#include <array>
#include <cstdint>
#include <tuple>

#include "generators/jpeg/algorithm.h"
#include "generators/jpeg/tables.h"
#include "generators/primitives/packed.h"

namespace sylvite::jpeg {
namespace {

using namespace Halide;

template <std::size_t N>
Expr dot(const std::array<int, N>& cosines, const Eight& values, const Expr& start,
         const Machine& machine) {
  return dot_shorts(values, {cosines.begin(), cosines.end()}, start, machine);
}

// The transform times `scale`, plus `start`. Samples x and 7 - x have the same weights but for the
// sign, so their sum or difference is multiplied once (a butterfly).
Eight forward_dct(const Eight& in, int scale, int start, const Machine& machine) {
  Eight sums;
  Eight differences;
  for (int x = 0; x < 4; ++x) {
    sums.push_back(in[x] + in[7 - x]);
    differences.push_back(in[x] - in[7 - x]);
  }
  const Eight flat{sums[0] + sums[3], sums[1] + sums[2]};
  const Eight even{sums[0] - sums[3], sums[1] - sums[2]};
  const std::array by_frequency{flat, differences, even, differences};

  Eight out;
  for (int u = 0; u < 8; ++u) {
    const Eight& values = by_frequency.at(u % 4);
    std::vector<int> weights(values.size());
    for (int x = 0; x < static_cast<int>(values.size()); ++x) weights[x] = scale * cosine(u, x);
    out.push_back(dot_shorts(values, weights, start, machine));
  }
  return out;
}

// The inverse, scaled by 2^(cosine_bits - shift). `mean` is added to every output.
Eight inverse_dct(const Eight& in, int shift, int mean, const Machine& machine) {
  // Gives base + d and base - d, where d is the dot product. The second is written as 2 base -
  // first, because compilers would otherwise compute the dot product again with negated weights.
  const auto mirrored = [&](const Expr& base, const auto& cosines, const Eight& amplitudes) {
    const Expr sum = dot(cosines, amplitudes, base, machine);
    return std::pair(sum, 2 * base - sum);
  };
  Eight even(4);
  for (int x = 0; x < 2; ++x) {
    const Expr level =
        dot(flat_cosines[x], {in[0], in[4]}, (1 << (shift - 1)) + (mean << shift), machine);
    std::tie(even[x], even[3 - x]) = mirrored(level, even_cosines[x], {in[2], in[6]});
  }
  Eight out(8);
  for (int x = 0; x < 4; ++x) {
    std::tie(out[x], out[7 - x]) = mirrored(even[x], odd_cosines[x], {in[1], in[3], in[5], in[7]});
  }
  for (Expr& value : out) value = as_short(value >> shift, machine);
  return out;
}

// A kernel cannot embed a buffer, so the tables are immediates, four entries to a word, and a
// binary search picks the word.
Expr base_word(const Expr& index, int first, int count) {
  if (count == 1) {
    std::uint32_t word = 0;
    for (int i = 3; i >= 0; --i) word = (word << 8U) | base_steps[(4 * first) + i];
    return Expr(word);
  }
  const int half = count / 2;
  return select((index & half) == 0, base_word(index, first, half),
                base_word(index, first + half, half));
}

constexpr int row_shift = cosine_bits - guard_bits;
constexpr int row_rounding = 1 << (row_shift - 1);

// Each frequency is a dot product with the bytes as they lie in their two words. The weights of
// frequencies 0 and 4 are multiples of 2^row_shift, so those need no shift and no rounding.
Eight row_dct_by_dot_products(const Expr& left, const Expr& right, const Machine& machine) {
  Eight out;
  for (int u = 0; u < 8; ++u) {
    const int unit = u % 4 == 0 ? 1 << row_shift : 1;
    const auto weights = [&](int x) {
      return std::array{cosine(u, x) / unit, cosine(u, x + 1) / unit, cosine(u, x + 2) / unit,
                        cosine(u, x + 3) / unit};
    };
    const Expr from_left = dot_bytes(left, weights(0), row_rounding / unit, machine);
    const Expr sum = dot_bytes(right, weights(4), from_left, machine);
    out.push_back(unit == 1 ? sum >> row_shift : sum);
  }
  return out;
}

// The bytes are unpacked into shorts, and go through the same butterflies as a column does.
Eight row_dct_by_butterflies(const Expr& left, const Expr& right, const Machine& machine) {
  Eight samples;
  for (int x = 0; x < 8; ++x) {
    const Expr pair = cast<uint16_t>((x < 4 ? left : right) >> (16 * (x / 2 % 2)));
    samples.push_back(cast<int16_t>(x % 2 == 0 ? pair & 255 : pair >> 8));
  }
  Eight out = forward_dct(samples, 1, row_rounding, machine);
  for (Expr& value : out) value = as_short(value >> row_shift, machine);
  return out;
}

}  // namespace

Eight forward_dct_of_row(const Expr& left, const Expr& right, const Machine& machine) {
  Eight out = machine.prefers_byte_dot_products() ? row_dct_by_dot_products(left, right, machine)
                                                  : row_dct_by_butterflies(left, right, machine);
  // Subtracting 128 from every sample changes frequency 0 alone.
  out[0] -= (8 * 128) << guard_bits;
  return out;
}

Eight forward_dct_of_column(const Eight& values, const Machine& machine) {
  return forward_dct(values, 1 << (16 - cosine_bits - guard_bits), 1 << 15, machine);
}

Eight inverse_dct_of_column(const Eight& coefficients, const Machine& machine) {
  return inverse_dct(coefficients, cosine_bits - guard_bits, 0, machine);
}

Eight inverse_dct_of_row(const Eight& values, const Machine& machine) {
  Eight samples = inverse_dct(values, cosine_bits + guard_bits + 3, 128, machine);
  // libjpeg-turbo's SIMD code saturates here; its C code wraps.
  for (Expr& sample : samples) sample = to_saturate(sample, machine);
  return samples;
}

Tuple quantisation_step(const Expr& u, const Expr& v, const Expr& is_chroma, const Expr& quality,
                        const Machine& machine) {
  const Expr index = 64 * is_chroma + 8 * v + u;
  const Expr base = byte_of(base_word(index / 4, 0, 32), u % 4);
  const Expr step = formula::scaled_step(base, quality);
  // The multiplier is slightly over 1 / (8 step), so that halves round away from zero. The excess
  // is more than any device's error in dividing, and too little to move a coefficient under 2^14
  // past a half.
  return {as_short(step, machine), (0.125F + 0x1p-21F) / cast<float>(step)};
}

Expr quantise(const Expr& coefficient, const Tuple& step, const Machine& machine) {
  return round_times(upper_half(coefficient, machine) * step[1], step[0], machine);
}

}  // namespace sylvite::jpeg
