// The geometry of one GPU block, which has a thread for each upsampled row. No Halide include.
#pragma once

#include <algorithm>

#include "generators/filtered_lrelu/spec.h"

namespace sylvite::filtered_lrelu {

// How the threads of a block share an area: each takes `length` rows of one column.
struct Strips {
  int length;
  int count;  // In a column.

  Strips(int threads, int columns, int rows, int multiple = 1) {
    const int most = std::max(1, threads / columns);
    length = ((rows + most - 1) / most + multiple - 1) / multiple * multiple;
    count = (rows + length - 1) / length;
  }
  [[nodiscard]] int rows() const { return length * count; }
};

// Threads that own neighbouring rows move four floats at once with no bank conflict if the row
// stride is an odd multiple of four.
constexpr int row_stride(int width) { return ((width + 3) / 4 | 1) * 4; }

struct Tile {
  Tile(const Spec& spec, int threads, int tile_width, bool share_tall)
      : width(tile_width),
        height((threads - spec.down_size()) / spec.down + 1),
        sample_rows(spec.samples_for(height)),
        narrow_width(spec.down_terms == dense ? (width + spec.taps + 2) / 4 * 4 : width),
        sample_columns(spec.down_terms == dense ? narrow_width * spec.down
                                                : spec.samples_for(width)),
        input_columns(spec.inputs_for(sample_columns)),
        words(width * spec.down / samples_per_word),
        fill(threads, input_columns,
             share_tall ? sample_rows + 2 * (spec.up - 1)
                        : (sample_rows + spec.up - 2) / spec.up + spec.up_size() / spec.up + 1,
             share_tall ? spec.up : 1),
        drain(threads, width, height) {
    const int filled = row_stride(input_columns) * fill.rows() * (share_tall ? spec.up_terms : 1);
    const int narrow = row_stride(narrow_width) * sample_rows * spec.narrow_terms();
    const int signs = spec.signs == Signs::write ? words * sample_rows : 0;
    const int taps =
        (spec.up_terms == dense ? row_stride(spec.up_row_size()) * spec.up_size() : 0) +
        (spec.down_terms == dense ? spec.down_size() * spec.down_size() : 0);
    shared_bytes =
        (std::max(filled, narrow) + taps) * bytes_of(arithmetic_of(spec.type)) + signs * 4;
  }

  int width, height;   // Of the output.
  int sample_rows;     // Upsampled rows, one for each thread at work.
  int narrow_width;    // Of a row once it is downsampled along x.
  int sample_columns;  // Of an upsampled row.
  int input_columns;   // Of the input that such a row reads.
  int words;           // Of signs, in a row.
  Strips fill;         // The first phase, from global to shared memory.
  Strips drain;        // The last, from shared to global memory.
  int shared_bytes;
};

}  // namespace sylvite::filtered_lrelu
