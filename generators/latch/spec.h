// What one kernel of LATCH or its detector is compiled for, and the sizes that they all share.
#pragma once

#include "generators/shared/fields.h"

namespace sylvite::latch {

enum class Step {
  level,      // Resamples one level of the pyramid.
  octave,     // Resamples several at once.
  corners,    // Finds the best corner of each cell.
  keypoints,  // Orients the strongest.
  describe,
  mask,     // Drops the corners that the mask rules out.
  regions,  // Finds the region of the image that each corner is in.
  turns     // Finds each corner's rank in its region.
};

// In the order of sylvite_latch_mode.
enum class Mode { pyramid, upright, opencv };
enum class Pixel { u8, f32 };

inline void declare_mode(SpecFields& field, Mode& mode, Pixel& pixel) {
  field("mode", mode, {"pyramid", "upright", "opencv"});
  field("pixel", pixel, {"u8", "f32"});
}

inline constexpr int max_bytes = 64;
inline constexpr int max_offset = 24;  // Of a patch from the keypoint, in samples.
inline constexpr int window_size = 2 * max_offset + 8;
inline constexpr int upright_margin = 32;
inline constexpr int opencv_margin = 27;

// The size of a keypoint, in pixels of its own level.
inline constexpr int keypoint_size = 31;

// The detector cuts each level, less a margin, into tiles of cells. Equal corners rank in the order
// of their tiles, so the tile's size is part of the result and cannot be tuned.
inline constexpr int corner_margin = 16;
inline constexpr int cell_size = 4;
inline constexpr int tile_columns = 15, tile_rows = 7;
inline constexpr int tile_cells = tile_columns * tile_rows;
inline constexpr int tile_width = tile_columns * cell_size, tile_height = tile_rows * cell_size;
// A cell's key is its corner's strength, or 0 for none, above this many bits of its position.
inline constexpr int position_bits = 16;
// Keypoints are spread over a grid of regions. The largest image has under 2^26 cells, so a cell's
// region and its rank fit one word.
inline constexpr int regions_a_side = 8;
inline constexpr int rank_bits = 26;

struct Spec {
  Step step = Step::describe;
  Mode mode = Mode::pyramid;
  Pixel pixel = Pixel::u8;

  void declare(SpecFields& field) {
    field("step", step,
          {"level", "octave", "corners", "keypoints", "describe", "mask", "regions", "turns"});
    declare_mode(field, mode, pixel);
  }

  [[nodiscard]] int patch_size() const { return mode == Mode::opencv ? 7 : 8; }
};

}  // namespace sylvite::latch
