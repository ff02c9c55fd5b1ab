// JPEG's round trip as two kernels. The formula in algorithm.h has six steps:
//
//   1 RGB to YCbCr    2 downsample chroma    3 DCT and quantise
//   4 inverse DCT     5 upsample chroma      6 YCbCr to RGB
//
// Steps 1 to 4 stay within one MCU (minimum coded unit), but step 5 reads the neighbouring ones. So
// `encode` does 1 to 4 and leaves 8-bit planes in the workspace, and `decode` does 5 and 6. spec.h
// describes the strips, lines and bands in which those planes are stored.
//
// The arithmetic is the formula's, regrouped so that every bit of the result stays the same:
//
//   pixel_io.h   Bytes move four to a word. Element types, layouts and regions are handled there.
//   colour.h     A conversion is a dot product with a pixel's word, or two products of shorts.
//   dct.h        A row or column of a block is one Tuple, whose eight outputs share their partial
//                sums. Quantisation multiplies by a reciprocal where the formula divides.
#pragma once

#include <Halide.h>

#include "generators/jpeg/picture.h"
#include "generators/jpeg/pixel_io.h"
#include "generators/jpeg/spec.h"
#include "generators/primitives/fixed_point.h"

namespace sylvite::jpeg {

struct EncodeStages {
  Halide::Var component{"component"}, word{"word"}, part{"part"};
  Halide::Var band{"band"}, mcu_row{"mcu_row"}, block{"block"};
  Halide::Var u{"u"}, v{"v"}, is_chroma{"is_chroma"};

  PixelReader reader;               // Has the Vars i, strip, row, line and n.
  Halide::Func ycbcr{"ycbcr"};      // (i, component, strip, row, line, n)
  Halide::Func stacked{"stacked"};  // (i, component, strip, line, n): a line's rows, added
  // Each part of a line is a row of samples: luma's one or two, then chroma's.
  Halide::Func samples{"samples"};            // (i, strip, part, line, n)
  Halide::Func sample_words{"sample_words"};  // (word, part, line, n)
  Halide::Func steps{"steps"};                // (v, u, is_chroma, n)

  // These end in (block, band, mcu_row, n). One with only u or v is a Tuple of that column or row.
  Halide::Func block_row{"block_row"};          // (v, ...)
  Halide::Func row_pass{"row_pass"};            // (v, ...)
  Halide::Func after_rows{"after_rows"};        // (u, v, ...)
  Halide::Func quantised{"quantised"};          // (u, ...)
  Halide::Func column_pass{"column_pass"};      // (u, ...)
  Halide::Func after_columns{"after_columns"};  // (u, v, ...)
  Halide::Func last_pass{"last_pass"};          // (v, ...), packed into two words

  Halide::Func planes{"planes"};  // (word, v, band, mcu_row, n)
};

struct Qualities {
  Halide::Expr for_all;  // 0 if each image has its own.
  Halide::Func each;     // (n)
};

EncodeStages define_encode(const PixelSource& source, const Frame& frame,
                           const Qualities& qualities, const Spec& spec, const Machine& machine);

struct DecodeStages {
  Halide::Var x{"x"}, y{"y"}, c{"c"}, n{"n"};

  Picture picture;
  Halide::Func luma_words{"luma_words"};      // (x, y, n), four samples to a word
  Halide::Func chroma_words{"chroma_words"};  // (x, c, y, n)
  Halide::Func luma{"luma"};                  // (x, y, n)
  Halide::Func chroma{"chroma"};              // (x, c, y, n), at its own resolution
  Halide::Func blended{"blended"};            // Upsampled down the columns
  Halide::Func has_column{"has_column"};      // (x, n): whether that column of chroma exists
  Halide::Func upsampled{"upsampled"};        // And along the rows
  Halide::Func colours{"colours"};            // (x, c, y, n): the result, for `pack_saturated`
  PixelWriter writer;
};

// `planes` is what `encode` left, with `strips` strips and `mcu_rows` MCU rows.
struct Planes {
  Halide::Func words;
  Halide::Expr strips, mcu_rows;
};

DecodeStages define_decode(const Planes& planes, const FlatRows& rows_in_memory, const Frame& frame,
                           const Spec& spec, const Machine& machine);

}  // namespace sylvite::jpeg
