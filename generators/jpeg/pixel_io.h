// Between the caller's element types and layouts, and 8-bit pixels.
#pragma once

#include <Halide.h>

#include "generators/common/intrinsics.h"
#include "generators/jpeg/picture.h"
#include "generators/jpeg/spec.h"

namespace sylvite::jpeg {

struct PixelSource {
  Halide::Func elements;  // (x, c, y, n)
  // The same memory as uint32. Aligned access: (word, plane, y, n). Packed access: all of it along
  // the first dimension, up to `last_word`, with the first pixel `first_byte` bytes in.
  Halide::Func words;
  Halide::Expr last_word, first_byte, row_bytes, image_bytes;
};

struct PixelReader {
  Halide::Var i{"i"}, plane{"plane"}, strip{"strip"}, row{"row"}, line{"line"}, n{"n"};

  Picture picture;
  Halide::Func loaded{"loaded"};  // (i, plane, strip, row, line, n): the words of a strip's row
  Halide::Func last_pixel{"last_pixel"};  // (row, line, n), for packed access
  // (i, strip, row, line, n): red, green and blue in the low bytes of a word, padded right with
  // the last pixel, and down with the last row and then the last line.
  Halide::Func pixels{"pixels"};
};

PixelReader define_reader(const PixelSource& source, const Frame& frame, const Spec& spec,
                          const Intrinsics& ops);

struct PixelWriter {
  Halide::Var x{"x"}, plane{"plane"}, y{"y"}, n{"n"};

  Halide::Func words{"pixel_words"};  // (x, plane, y, n): the rows' bytes, four to a word
  Halide::Func bytes{"pixel_bytes"};  // (x, plane, y, n): and taken out again
  // (x, plane, y, n). x counts words for aligned access, bytes for packed, pixels for strided.
  Halide::Func output{"pixel_output"};
};

// `colours` is (x, c, y, n).
PixelWriter define_writer(const Halide::Func& colours, const Frame& frame, const Spec& spec,
                          const Intrinsics& ops);

}  // namespace sylvite::jpeg
