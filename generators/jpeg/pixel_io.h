// Between the caller's element types and layouts, and 8-bit pixels.
#pragma once

#include <Halide.h>

#include "generators/jpeg/picture.h"
#include "generators/jpeg/spec.h"
#include "generators/primitives/fixed_point.h"

namespace sylvite::jpeg {

// For packed access: memory counted from the aligned address at or before the first pixel.
struct FlatRows {
  Halide::Expr first_byte, row_bytes, image_bytes, images;
  Halide::Expr last_word;

  [[nodiscard]] Halide::Expr start(const Halide::Expr& y, const Halide::Expr& n) const {
    return first_byte + n * image_bytes + y * row_bytes;
  }
};

struct PixelSource {
  Halide::Func elements;  // (x, c, y, n)
  // The same memory as uint32. Aligned access: (word, plane, y, n). Packed access: all of it along
  // the first dimension.
  Halide::Func words;
  FlatRows flat;
};

struct PixelReader {
  Halide::Var i{"i"}, plane{"plane"}, strip{"strip"}, row{"row"}, line{"line"}, n{"n"};

  Picture picture;
  Halide::Func span{"span"};  // (row, line, n): its first and last column in the frame, and its y
  Halide::Func loaded{"loaded"};  // (i, plane, strip, row, line, n): the words of a strip's row
  Halide::Func last_pixel{"last_pixel"};  // (row, line, n), for packed access
  // (i, strip, row, line, n): red, green and blue, padded right with the last pixel, and down with
  // the last row and then the last line. A Tuple of three, or the low bytes of one word.
  Halide::Func pixels{"pixels"};
};

PixelReader define_reader(const PixelSource& source, const Frame& frame, const Spec& spec,
                          const Machine& machine);

struct PixelWriter {
  Halide::Var x{"x"}, plane{"plane"}, y{"y"}, n{"n"};

  Halide::Func words{"pixel_words"};  // (x, plane, y, n): the rows' bytes, four to a word
  Halide::Func bytes{"pixel_bytes"};  // (x, plane, y, n): one by one. A CPU skips the words.
  // (x, plane, y, n). x counts words for aligned access, and pixels for strided. For packed access
  // it counts the bytes of all rows.
  Halide::Func output{"pixel_output"};
  Halide::RDom store;  // For packed access: (byte, word, y, n), over the words that a row touches.
};

// `colours` is (x, c, y, n). Outside the picture the output is zero.
PixelWriter define_writer(const Halide::Func& colours, const Picture& picture, const FlatRows& flat,
                          const Frame& frame, const Spec& spec, const Machine& machine);

}  // namespace sylvite::jpeg
