#include "generators/jpeg/decomposition.h"

#include "generators/jpeg/colour.h"
#include "generators/jpeg/dct.h"
#include "generators/primitives/packed.h"
#include "generators/primitives/polyphase.h"
#include "generators/primitives/zero_padding.h"

namespace sylvite::jpeg {
namespace {

using namespace Halide;

template <class Item>
Eight eight(const Item& item) {
  Eight items;
  for (int i = 0; i < 8; ++i) items.push_back(item(i));
  return items;
}

std::vector<Expr> all(const FuncRef& values) {
  return values.size() == 1 ? std::vector<Expr>{values} : Tuple(values).as_vector();
}

// Steps 1 and 2: colour conversion and downsampling.
void define_samples(EncodeStages& s, const Spec& spec, const Machine& machine) {
  const PixelReader& in = s.reader;
  const int rows = spec.rows_per_line();
  const std::vector<Expr> pixel = all(in.pixels(in.i, in.strip, in.row, in.line, in.n));
  s.ycbcr(in.i, s.component, in.strip, in.row, in.line, in.n) =
      narrow(16,
             spec.channels() == 1 ? byte_of(cast<uint32_t>(pixel[0]), 0)
                                  : mux(s.component, to_ycbcr(pixel, machine)),
             machine);

  const auto component = [&](const Expr& which, const Expr& i, int row) -> Expr {
    return s.ycbcr(i, which, in.strip, row, in.line, in.n);
  };
  // The mean of 2x2 or 2x1 samples, with a rounding bias that alternates by column.
  s.stacked(in.i, s.component, in.strip, in.line, in.n) =
      sum_of(rows, [&](int row) { return component(s.component, in.i, row); });
  const auto halved = [&](int which, const Expr& i) {
    const auto column = [&](const Expr& at) {
      return s.stacked(at, which, in.strip, in.line, in.n);
    };
    return (column(2 * i) + column(2 * i + 1) + narrow(16, i % 2 + (rows - 1), machine)) >> rows;
  };

  std::vector<Expr> parts{component(0, in.i, 0)};
  if (rows == 2) parts.push_back(component(0, in.i, 1));
  if (spec.halves_width()) {
    parts.push_back(select(in.i < 8, halved(1, in.i % 8), halved(2, in.i % 8)));
  } else if (spec.channels() == 3) {
    parts.insert(parts.end(), {component(1, in.i, 0), component(2, in.i, 0)});
  }
  s.samples(in.i, in.strip, s.part, in.line, in.n) = narrow(8, mux(s.part, parts), machine);

  const auto word_of = [&](const Expr& part) {
    const auto byte = [&](int b) {
      return s.samples(4 * (s.word % strip_words) + b, s.word / strip_words, part, in.line, in.n);
    };
    return pack_row_bytes({byte(0), byte(1), byte(2), byte(3)}, machine);
  };
  Expr word = word_of(s.part);
  // Below the picture chroma repeats its last line, but luma only that line's lower row.
  if (rows == 2) word = select(s.part == 0 && 2 * in.line >= in.picture.height, word_of(1), word);
  s.sample_words(s.word, s.part, in.line, in.n) = word;
}

// Steps 3 and 4: each 8x8 block goes through the DCT, quantisation and the inverse DCT.
void define_blocks(EncodeStages& s, const Spec& spec, const Machine& machine) {
  const Var& n = s.reader.n;
  const Expr chroma_band = s.band >= spec.rows_per_line();

  Expr part = s.band;
  Expr line = s.v;
  if (spec.rows_per_line() == 2) {  // A band of luma takes both rows of four lines.
    part = select(chroma_band, 2, s.v % 2);
    line = unsafe_promise_clamped(select(chroma_band, s.v, 4 * s.band + s.v / 2), 0, 7);
  }
  const auto at = [&](auto... within) {
    return std::vector<Expr>{within..., s.block, s.band, s.mcu_row, n};
  };

  const Var &u = s.u, &v = s.v;

  const auto word = [&](int half) {
    return s.sample_words(2 * s.block + half, part, 8 * s.mcu_row + line, n);
  };
  s.block_row(at(v)) = Tuple(word(0), word(1));
  s.row_pass(at(v)) =
      Tuple(forward_dct_of_row(s.block_row(at(v))[0], s.block_row(at(v))[1], machine));
  s.after_rows(at(u, v)) = mux(u, all(s.row_pass(at(v))));

  const Eight coefficients =
      forward_dct_of_column(eight([&](int y) { return s.after_rows(at(u, y)); }), machine);
  s.quantised(at(u)) = Tuple(eight([&](int y) {
    return quantise(coefficients[y], s.steps(y, u, select(chroma_band, 1, 0), n), machine);
  }));
  s.column_pass(at(u)) = Tuple(inverse_dct_of_column(all(s.quantised(at(u))), machine));
  s.after_columns(at(u, v)) = mux(v, all(s.column_pass(at(u))));

  const Eight row =
      inverse_dct_of_row(eight([&](int x) { return s.after_columns(at(x, v)); }), machine);
  s.last_pass(at(v)) = Tuple(pack_saturated({row[0], row[1], row[2], row[3]}, machine),
                             pack_saturated({row[4], row[5], row[6], row[7]}, machine));
  s.planes(s.word, v, s.band, s.mcu_row, n) =
      mux(s.word % 2, all(s.last_pass(v, s.word / 2, s.band, s.mcu_row, n)));
}

// Doubles one axis: 3 times the nearer sample plus the other neighbour, where `usable` allows it.
template <class Sample, class Usable>
Expr three_to_one(const Expr& position, const Sample& sample, const Usable& usable) {
  const Expr before = sample((position - 1) / 2);
  const Expr after = sample((position + 1) / 2);
  return select(position % 2 == 0, 3 * after + select(usable(position / 2 - 1), before, after),
                3 * before + select(usable(position / 2 + 1), after, before));
}

// Step 5: libjpeg's "fancy" upsampling. It replicates instead in pictures up to 4 pixels wide.
void define_upsampling(DecodeStages& s, const Spec& spec, const Machine& machine) {
  const Var &x = s.x, &c = s.c, &y = s.y, &n = s.n;
  if (!spec.halves_width()) {
    s.upsampled(x, c, y, n) = s.chroma(x, c, y, n);
    return;
  }
  Expr smooth = spec.access == Access::aligned ? cast<bool>(true) : s.picture.width > 4;
  const auto in_column = [&](const Expr& line) {
    return narrow(16, s.chroma(x, c, line, n), machine);
  };
  const auto in_row = [&](const Expr& column) { return s.blended(column, c, y, n); };
  const Expr columns = select(smooth, (s.picture.width + 1) / 2, 0);
  s.blended(x, c, y, n) = spec.rows_per_line() == 1
                              ? in_column(y)
                              : three_to_one(y, in_column, [&](const Expr&) { return smooth; });
  s.has_column(x, n) = narrow(16, is_index(x, columns), machine);
  const Expr sum = three_to_one(x, in_row, [&](const Expr& at) {
    const Expr in_own_strip = at / (strip_width / 2) == x / strip_width;
    return (spec.access == Access::aligned && in_own_strip) || s.has_column(at, n) != 0;
  });
  const Expr rounded = spec.rows_per_line() == 1 ? (sum + narrow(16, 1 + x % 2, machine)) >> 2
                                                 : (sum + narrow(16, 8 - x % 2, machine)) >> 4;
  s.upsampled(x, c, y, n) = rounded;
}

}  // namespace

EncodeStages define_encode(const PixelSource& source, const Frame& frame,
                           const Qualities& qualities, const Spec& spec, const Machine& machine) {
  EncodeStages s;
  s.reader = define_reader(source, frame, spec, machine);
  const Var& n = s.reader.n;
  const Expr quality =
      lazy_select(qualities.for_all == 0, clamp(qualities.each(n), 1, 100), qualities.for_all);
  s.steps(s.v, s.u, s.is_chroma, n) = quantisation_step(s.u, s.v, s.is_chroma, quality, machine);
  define_samples(s, spec, machine);
  define_blocks(s, spec, machine);
  return s;
}

DecodeStages define_decode(const Planes& planes, const FlatRows& rows_in_memory, const Frame& frame,
                           const Spec& spec, const Machine& machine) {
  DecodeStages s;
  const Var &x = s.x, &c = s.c, &y = s.y, &n = s.n;
  s.picture = define_picture(frame, spec, n);
  const int rows = spec.rows_per_line();

  // Tiles and neighbours reach past the planes; what they read there is never used.
  const auto stored = [&](const Expr& strip, const Expr& word, const Expr& row, const Expr& band,
                          const Expr& mcu_row) {
    return planes.words(strip_words * safe_index(strip, planes.strips) + word, row, band,
                        clamp(mcu_row, 0, planes.mcu_rows - 1), n);
  };
  s.luma_words(x, y, n) =
      stored(x / strip_words, x % strip_words, y % 8, y / 8 % rows, y / 8 / rows);
  s.luma(x, y, n) = byte_in_row(s.luma_words(x / 4, y, n), x, machine);
  const Expr luma = s.luma(x, y, n);

  Expr colour = luma;
  if (spec.channels() == 3) {
    const Expr line = max(min(y, (s.picture.height - 1) / rows), 0);
    s.chroma_words(x, c, y, n) =
        spec.halves_width() ? stored(x / 2, 2 * c + x % 2, line % 8, rows, line / 8)
                            : stored(x / strip_words, x % strip_words, line % 8, 1 + c, line / 8);
    s.chroma(x, c, y, n) = byte_in_row(s.chroma_words(x / 4, c, y, n), x, machine);
    define_upsampling(s, spec, machine);
    // Step 6.
    colour = mux(c, to_rgb(luma, s.upsampled(x, 0, y, n), s.upsampled(x, 1, y, n), machine));
  }
  s.colours(x, c, y, n) = to_saturate(colour, machine);
  s.writer = define_writer(s.colours, s.picture, rows_in_memory, frame, spec, machine);
  return s;
}

}  // namespace sylvite::jpeg
