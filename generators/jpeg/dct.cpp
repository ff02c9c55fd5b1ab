#include "generators/jpeg/dct.h"

#include <array>
#include <cstdint>
#include <tuple>

#include "generators/primitives/packed.h"

namespace sylvite::jpeg {
namespace {

using namespace Halide;

constexpr int cosine_bits = 13;
constexpr int guard_bits = 2;  // Extra precision between the two passes.

// sqrt(2) cos((2x + 1) u pi / 16) for x < 4, in fixed point. Each is the sum of the rounded
// constants that libjpeg's butterflies apply, so some differ by one from their mirror images.
constexpr std::array<std::array<int, 4>, 4> odd_cosines{{{11363, 9633, 6437, 2260},
                                                         {9633, -2259, -11362, -6436},
                                                         {6437, -11362, 2261, 9633},
                                                         {2260, -6436, 9633, -11363}}};
constexpr std::array<std::array<int, 2>, 2> flat_cosines{{{8192, 8192}, {8192, -8192}}};
constexpr std::array<std::array<int, 2>, 2> even_cosines{{{10703, 4433}, {4433, -10704}}};

// The weight of sample x in frequency u.
constexpr int cosine(int u, int x) {
  if (x >= 4) return (u % 2 == 0 ? 1 : -1) * cosine(u, 7 - x);
  if (u % 2 == 1) return odd_cosines[u / 2][x];
  if (x >= 2) return (u % 4 == 0 ? 1 : -1) * cosine(u, 3 - x);
  return (u % 4 == 0 ? flat_cosines : even_cosines)[u / 4][x];
}

template <std::size_t N>
Expr dot(const std::array<int, N>& cosines, const Eight& values, const Expr& start,
         const Machine& machine) {
  return dot_shorts(values, {cosines.begin(), cosines.end()}, start, machine);
}

// The transform times `scale`, plus `start`. Mirrored inputs share their products.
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
  // base + wave and base - wave. Taking the second from the first keeps compilers from
  // multiplying the wave out again with its signs changed.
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

// Tables K.1 and K.2 of ITU-T T.81: luma, then chroma.
constexpr std::array<std::uint8_t, 128> base_steps{
    16, 11, 10, 16, 24,  40,  51,  61,  12, 12, 14, 19, 26,  58,  60,  55,  //
    14, 13, 16, 24, 40,  57,  69,  56,  14, 17, 22, 29, 51,  87,  80,  62,  //
    18, 22, 37, 56, 68,  109, 103, 77,  24, 35, 55, 64, 81,  104, 113, 92,  //
    49, 64, 78, 87, 103, 121, 120, 101, 72, 92, 95, 98, 112, 100, 103, 99,  //
    17, 18, 24, 47, 99,  99,  99,  99,  18, 21, 26, 66, 99,  99,  99,  99,  //
    24, 26, 56, 99, 99,  99,  99,  99,  47, 66, 99, 99, 99,  99,  99,  99,  //
    99, 99, 99, 99, 99,  99,  99,  99,  99, 99, 99, 99, 99,  99,  99,  99,  //
    99, 99, 99, 99, 99,  99,  99,  99,  99, 99, 99, 99, 99,  99,  99,  99};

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

}  // namespace

Eight forward_dct_of_row(const Expr& left, const Expr& right, const Machine& machine) {
  constexpr int shift = cosine_bits - guard_bits;
  constexpr int half = 1 << (shift - 1);
  Eight out;
  if (!machine.has_narrow_lanes()) {
    // Byte dot products take the bytes where they lie. The flat frequencies need no rounding.
    for (int u = 0; u < 8; ++u) {
      const int unit = u % 4 == 0 ? 1 << shift : 1;
      const auto weights = [&](int x) {
        return std::array{cosine(u, x) / unit, cosine(u, x + 1) / unit, cosine(u, x + 2) / unit,
                          cosine(u, x + 3) / unit};
      };
      const Expr sum =
          dot_bytes(right, weights(4), dot_bytes(left, weights(0), half / unit, machine), machine);
      out.push_back(unit == 1 ? sum >> shift : sum);
    }
  } else {
    Eight samples;
    for (int x = 0; x < 8; ++x) {
      const Expr pair = cast<uint16_t>((x < 4 ? left : right) >> (16 * (x / 2 % 2)));
      samples.push_back(cast<int16_t>(x % 2 == 0 ? pair & 255 : pair >> 8));
    }
    out = forward_dct(samples, 1, half, machine);
    for (Expr& value : out) value = as_short(value >> shift, machine);
  }
  out[0] -= (8 * 128) << guard_bits;  // Samples count from 128.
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
  const Expr scale =
      select(quality < 50, cast<int>(5000 / cast<uint32_t>(quality)), 200 - 2 * quality);
  const Expr step = clamp(cast<int>(cast<uint32_t>(base * scale + 50) / 100), 1, 255);
  // A hair over 1 / (8 step), so that halves round away from zero. The excess is more than any
  // device's error in dividing, and too little to move a coefficient under 2^14 past a half.
  return {as_short(step, machine), (0.125F + 0x1p-21F) / cast<float>(step)};
}

Expr quantise(const Expr& coefficient, const Tuple& step, const Machine& machine) {
  return round_times(upper_half(coefficient, machine) * step[1], step[0], machine);
}

}  // namespace sylvite::jpeg
