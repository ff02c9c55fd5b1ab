// The geometry of the tensor-core decomposition, which its driver shares. No Halide include.
#pragma once

#include "generators/filtered_lrelu/spec.h"

namespace sylvite::filtered_lrelu {

// A step makes this many rows of the output. The first step starts half a step above the output, so
// that the upsampled rows which each step adds are whole words of signs.
inline constexpr int step_rows = 16;
inline constexpr int rows_above_output = 8;

// Exact signs carry the low half of each sum times this, so that it does not underflow.
inline constexpr float low_part_scale = 256;

// A strip is a column of the output, `blocks` times 8 wide. Upsampled samples come in tiles of
// 16x16, and inputs and outputs in blocks of 8x8.
struct Strip {
  Strip(const Spec& spec, int output_blocks)
      : blocks(output_blocks),
        phases(spec.up / 2),
        tiles_per_block(spec.down / 2),
        tiles_across((blocks + 1) * tiles_per_block),
        tiles_down(spec.down),
        inputs_across((tiles_across - 1) / phases + 2),
        inputs_down(tiles_down / phases),
        input_advance(8 * blocks * spec.down / spec.up) {}

  int blocks;
  int phases;           // Tiles to a block of inputs, along either axis.
  int tiles_per_block;  // Tiles to a block of outputs.
  int tiles_across;     // With those that the next strip computes again.
  int tiles_down;       // In a step.
  int inputs_across;    // In blocks.
  int inputs_down;      // The blocks that a step adds.
  int input_advance;    // Columns of the input from one strip to the next.

  [[nodiscard]] int width() const { return 8 * blocks; }
  // A step's signs are this many words across, and this many times 32 rows down.
  [[nodiscard]] int sign_words() const { return blocks * tiles_per_block; }
  [[nodiscard]] int sign_bands() const { return tiles_down / 2; }
};

}  // namespace sylvite::filtered_lrelu
