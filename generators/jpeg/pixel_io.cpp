#include "generators/jpeg/pixel_io.h"

namespace sylvite::jpeg {
namespace {

using namespace Halide;

// Rounds 0..1 to 0..255. It clamps the float's bits, since fast math would let a NaN through.
Expr float_to_byte(const Expr& value) {
  const Expr bits = reinterpret<uint32_t>(value);
  const Expr negative_or_nan = bits > 0x7f800000;
  const Expr unit = reinterpret<float>(select(negative_or_nan, 0, min(bits, 0x3f800000)));
  return cast<int>(round(unit * 255.0F));
}

// byte / 255, correctly rounded, which neither a GPU's division nor one multiplication is.
// The first term is exact, and the second is the small remainder.
Expr byte_to_float(const Expr& byte) {
  constexpr auto remainder = static_cast<float>((1.0 / 255) - (257.0 / 65536));
  return cast<float>(byte * 257) * 0x1p-16F + cast<float>(byte) * remainder;
}

Expr element_to_byte(const Expr& element, const Spec& spec, const Intrinsics& ops) {
  if (spec.element == Element::u8) return element;
  return float_to_byte(spec.element == Element::f16 ? ops.half_to_float(element) : element);
}

// Turns int8 into uint8 and back, in all four bytes of a word.
Expr flip_signs(const Expr& word, const Frame& frame, const Spec& spec) {
  return spec.element == Element::u8 ? word ^ frame.sign_flip : word;
}

template <class Channel>
Expr pixel_word(const Spec& spec, const Intrinsics& ops, const Channel& channel) {
  if (spec.channels() == 1) return cast<uint32_t>(channel(0));
  return ops.pack_bytes({channel(0), channel(1), channel(2), 0});
}

// Pixel i of a row of interleaved bytes, given the row's words.
template <class Word>
Expr interleaved_pixel(const Expr& i, int channels, const Intrinsics& ops, const Word& word) {
  const Expr byte = channels * i;
  return ops.unaligned_word(word(byte / 4), word((byte + channels - 1) / 4), byte % 4);
}

// Pixel x of the picture, or its last one, in row y of the frame.
Expr strided_pixel(const PixelSource& source, const Frame& frame, const PixelReader& r,
                   const Expr& x, const Expr& y, const Spec& spec, const Intrinsics& ops) {
  const auto in_frame = [&](const Expr& column) {
    return unsafe_promise_clamped(column, 0, frame.width - 1);
  };
  const Expr column =
      min(likely(in_frame(r.picture.x) + x), in_frame(r.picture.x + r.picture.width - 1));
  const Expr row = unsafe_promise_clamped(y, 0, frame.height - 1);
  const Expr pixel = pixel_word(spec, ops, [&](int c) {
    return element_to_byte(source.elements(column, c, row, r.n), spec, ops);
  });
  return flip_signs(pixel, frame, spec);
}

Expr aligned_pixel(const PixelSource& source, const Frame& frame, PixelReader& r, const Expr& y,
                   const Spec& spec, const Intrinsics& ops) {
  const int words = strip_words * spec.interleaved() * spec.element_bytes();
  const Expr strip = min(r.strip, frame.width / strip_width - 1);
  r.loaded(r.i, r.plane, r.strip, r.row, r.line, r.n) =
      source.words(words * strip + r.i, r.plane, y, r.n);
  const auto word = [&](const Expr& i, int plane = 0) {
    return flip_signs(r.loaded(i, plane, r.strip, r.row, r.line, r.n), frame, spec);
  };
  if (!spec.planar) return interleaved_pixel(r.i, spec.channels(), ops, word);

  return pixel_word(spec, ops, [&](int c) {
    if (spec.element == Element::u8) return Intrinsics::byte_of(word(r.i / 4, c), r.i % 4);
    const Expr half = cast<uint16_t>(word(r.i / 2, c) >> cast<uint32_t>(16 * (r.i % 2)));
    return element_to_byte(spec.element == Element::f16 ? half : reinterpret<float>(word(r.i, c)),
                           spec, ops);
  });
}

// Loads the aligned words under a strip's row and shifts them into place. A row's last pixel is
// read by bytes: padding repeats it, and it may lie in a word that runs past the tensor's end.
Expr packed_pixel(const PixelSource& source, const Frame& frame, PixelReader& r, const Expr& y,
                  const Spec& spec, const Intrinsics& ops) {
  const Expr last = r.picture.width - 1;
  const Expr start = source.first_byte + r.n * source.image_bytes + y * source.row_bytes +
                     spec.channels() * (r.picture.x + min(strip_width * r.strip, last));
  const Expr index =
      unsafe_promise_clamped(min(start / 4 + r.i, source.last_word), 0, source.last_word);
  r.loaded(r.i, r.plane, r.strip, r.row, r.line, r.n) = source.words(index, 0, 0, 0);
  r.last_pixel(r.row, r.line, r.n) = strided_pixel(source, frame, r, frame.width, y, spec, ops);

  const Expr pixel = interleaved_pixel(r.i, spec.channels(), ops, [&](const Expr& i) {
    const Expr word =
        ops.unaligned_word(r.loaded(i, 0, r.strip, r.row, r.line, r.n),
                           r.loaded(i + 1, 0, r.strip, r.row, r.line, r.n), start % 4);
    return flip_signs(word, frame, spec);
  });
  return select(is_within(r.i, max(last - strip_width * r.strip, 0)), pixel,
                r.last_pixel(r.row, r.line, r.n));
}

}  // namespace

PixelReader define_reader(const PixelSource& source, const Frame& frame, const Spec& spec,
                          const Intrinsics& ops) {
  PixelReader r;
  r.picture = define_picture(frame, spec, r.n);
  const int rows = spec.rows_per_line();
  const Expr last_row = r.picture.height - 1;
  const Expr y = r.picture.y + min(rows * min(r.line, last_row / rows) + r.row, last_row);

  Expr pixel;
  if (spec.access == Access::aligned) {
    pixel = aligned_pixel(source, frame, r, y, spec, ops);
  } else if (spec.access == Access::packed) {
    pixel = packed_pixel(source, frame, r, y, spec, ops);
  } else {
    pixel = strided_pixel(source, frame, r, strip_width * r.strip + r.i, y, spec, ops);
  }
  r.pixels(r.i, r.strip, r.row, r.line, r.n) = pixel;
  return r;
}

PixelWriter define_writer(const Func& colours, const Frame& frame, const Spec& spec,
                          const Intrinsics& ops) {
  PixelWriter w;
  const auto colour = [&](int b) -> Expr {
    const Expr byte = 4 * w.x + b;
    return spec.interleaved() == 1 ? colours(byte, w.plane, w.y, w.n)
                                   : colours(byte / 3, byte % 3, w.y, w.n);
  };
  const Expr word = ops.pack_row_bytes({colour(0), colour(1), colour(2), colour(3)});
  w.words(w.x, w.plane, w.y, w.n) = flip_signs(word, frame, spec);

  w.bytes(w.x, w.plane, w.y, w.n) = ops.byte_in_row(w.words(w.x / 4, w.plane, w.y, w.n), w.x);

  const Expr byte = w.bytes(w.x, w.plane, w.y, w.n);
  Expr element = cast<uint8_t>(byte);
  if (spec.access == Access::aligned) element = w.words(w.x, w.plane, w.y, w.n);
  if (spec.element != Element::u8) element = byte_to_float(cast<int>(byte));
  if (spec.element == Element::f16) element = ops.float_to_half(element);
  w.output(w.x, w.plane, w.y, w.n) = element;
  return w;
}

}  // namespace sylvite::jpeg
