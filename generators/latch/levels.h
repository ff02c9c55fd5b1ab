// The pyramid's geometry. `Int` is int in the driver and Expr in a kernel. No Halide include.
//
// Level 0 is the image, softened. Each octave adds three levels, all resampled from the last of
// the octave before. They lie one below the other in one buffer, the atlas.
#pragma once

#include <algorithm>
#include <array>

#include "generators/latch/spec.h"

namespace sylvite::latch {

inline constexpr int fraction_bits = 12;  // Of scales and positions.
inline constexpr int one = 1 << fraction_bits;

// Bilinear sampling at every `ratio` pixels, after a blur with taps t, 256 - 2 t and t, where t is
// `side_tap`.
struct Resampling {
  int ratio, side_tap;
};
inline constexpr std::array<Resampling, 5> resamplings{
    {{one, 48}, {5161, 32}, {6502, 64}, {2 * one, 64}, {one, 82}}};
inline constexpr int opencv_blur = 4;  // The entry that is the opencv mode's blur, and no level.

inline constexpr int octaves = 3;
inline constexpr int levels_per_octave = 3;
inline constexpr int levels = 1 + octaves * levels_per_octave;
// A GPU resamples whole tiles of this size, so the atlas has room for them.
inline constexpr int resample_columns = 64, resample_rows = 16;
// Kernels read, and ignore, less than this beyond the right and bottom of the atlas.
inline constexpr int atlas_padding = 64;

constexpr int octave_of(int level) { return std::max(level - 1, 0) / levels_per_octave; }
constexpr int resampling_of(int level) { return level - levels_per_octave * octave_of(level); }
constexpr int ratio_of(int level) { return resamplings.at(resampling_of(level)).ratio; }
constexpr int scale_of(int level) { return ratio_of(level) << octave_of(level); }

template <class Int>
struct Levels {
  Int image_width, image_height;

  [[nodiscard]] Int width(int level) const { return shrunk(image_width, level); }
  [[nodiscard]] Int height(int level) const { return shrunk(image_height, level); }

  // The level's first row in the atlas. Those of an octave are evenly spaced.
  [[nodiscard]] Int top(int level) const {
    Int row = 0;
    for (int above = 0; above < level; ++above) {
      row +=
          ((image_height >> octave_of(above)) + resample_rows - 1) / resample_rows * resample_rows;
    }
    return row;
  }

  [[nodiscard]] Int tiles_across(int level) const { return tiles(width(level), tile_width); }
  [[nodiscard]] Int first_tile(int level) const {
    Int count = 0;
    for (int above = 0; above < level; ++above) {
      count += tiles_across(above) * tiles(height(above), tile_height);
    }
    return count;
  }

 private:
  static Int shrunk(const Int& extent, int level) {
    return (extent >> octave_of(level)) * one / ratio_of(level);
  }
  static Int tiles(const Int& extent, int tile) {
    using std::max;
    return (max(extent - 2 * corner_margin, 0) + tile - 1) / tile;
  }
};

}  // namespace sylvite::latch
