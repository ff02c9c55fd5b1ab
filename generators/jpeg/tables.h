// The constants of JPEG as libjpeg has them, which the formula and the decomposition share.
#pragma once

#include <array>
#include <cstdint>

namespace sylvite::jpeg {

// Colour conversion is in fixed point.
inline constexpr int colour_bits = 16;
inline constexpr int colour_one = 1 << colour_bits;

struct RgbWeights {
  int red, green, blue;
};
inline constexpr RgbWeights y_weights{19595, 38470, 7471};
inline constexpr RgbWeights cb_weights{-11059, -21709, 32768};
inline constexpr RgbWeights cr_weights{32768, -27439, -5329};

// What Cb - 128 and Cr - 128 add to Y on the way back.
struct ChromaWeights {
  int cb, cr;
};
inline constexpr ChromaWeights red_weights{0, 91881};
inline constexpr ChromaWeights green_weights{-22554, -46802};
inline constexpr ChromaWeights blue_weights{116130, 0};

inline constexpr int cosine_bits = 13;
inline constexpr int guard_bits = 2;  // Extra precision between the two passes of a DCT.

// sqrt(2) cos((2x + 1) u pi / 16) for x < 4, in fixed point. Each is the sum of the rounded
// constants that libjpeg's butterflies apply, so some differ by one from their mirror images.
// The rows are the odd frequencies; 0 and 4, whose weights are all ±1; and 2 and 6.
inline constexpr std::array<std::array<int, 4>, 4> odd_cosines{{{11363, 9633, 6437, 2260},
                                                                {9633, -2259, -11362, -6436},
                                                                {6437, -11362, 2261, 9633},
                                                                {2260, -6436, 9633, -11363}}};
inline constexpr std::array<std::array<int, 2>, 2> flat_cosines{{{8192, 8192}, {8192, -8192}}};
inline constexpr std::array<std::array<int, 2>, 2> even_cosines{{{10703, 4433}, {4433, -10704}}};

// The weight of sample x in frequency u.
constexpr int cosine(int u, int x) {
  if (x >= 4) return (u % 2 == 0 ? 1 : -1) * cosine(u, 7 - x);
  if (u % 2 == 1) return odd_cosines[u / 2][x];
  if (x >= 2) return (u % 4 == 0 ? 1 : -1) * cosine(u, 3 - x);
  return (u % 4 == 0 ? flat_cosines : even_cosines)[u / 4][x];
}

// Tables K.1 and K.2 of ITU-T T.81: the quantisation steps of luma, then of chroma, row by row.
inline constexpr std::array<std::uint8_t, 128> base_steps{
    16, 11, 10, 16, 24,  40,  51,  61,  12, 12, 14, 19, 26,  58,  60,  55,  //
    14, 13, 16, 24, 40,  57,  69,  56,  14, 17, 22, 29, 51,  87,  80,  62,  //
    18, 22, 37, 56, 68,  109, 103, 77,  24, 35, 55, 64, 81,  104, 113, 92,  //
    49, 64, 78, 87, 103, 121, 120, 101, 72, 92, 95, 98, 112, 100, 103, 99,  //
    17, 18, 24, 47, 99,  99,  99,  99,  18, 21, 26, 66, 99,  99,  99,  99,  //
    24, 26, 56, 99, 99,  99,  99,  99,  47, 66, 99, 99, 99,  99,  99,  99,  //
    99, 99, 99, 99, 99,  99,  99,  99,  99, 99, 99, 99, 99,  99,  99,  99,  //
    99, 99, 99, 99, 99,  99,  99,  99,  99, 99, 99, 99, 99,  99,  99,  99};

}  // namespace sylvite::jpeg
