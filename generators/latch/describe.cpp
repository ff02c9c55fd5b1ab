#include "generators/latch/describe.h"

#include "generators/latch/angles.h"
#include "generators/latch/pyramid.h"
#include "generators/latch/rules.h"
#include "generators/primitives/byte_distance.h"
#include "generators/primitives/packed.h"

namespace sylvite::latch {
namespace {

using namespace Halide;

// The members of `frame`. Only the pyramid mode has the last three.
enum Frame { in_bounds, origin_x, origin_y, cosine, sine, top_row, last_x, last_y };

// Positions are on the level, with `fraction_bits`. The frame's cosine and sine are the x and y of
// the step between samples.
Tuple rotated_frame(const Keypoint& point, const Levels<Expr>& image, const Machine& machine) {
  const Expr size = point.if_valid(Keypoint::fixed(point.size));
  const Expr level = level_for(size);
  const auto of_level = [&](const auto& value) { return pick(level, levels, value); };
  const Expr shrink = inverse_scale(level);
  // (length * shrink) >> 25, with no 64-bit integer.
  const auto on_level = [&](const Expr& length) {
    return cast<int>(machine.run(instructions::multiply_high,
                                 {cast<uint32_t>(length) << 7, cast<uint32_t>(shrink)}));
  };

  const auto [along, across] = sample_step(on_level(size), point.angle);
  const auto origin = [&](const Expr& at, const Expr& diagonal) {
    return on_level(point.if_valid(Keypoint::from_edge(at))) - diagonal * (window_size - 1) / 2;
  };
  return {cast<int>(point.valid),
          origin(point.x, along - across),
          origin(point.y, along + across),
          along,
          across,
          of_level([&](int l) { return image.top(l); }),
          point.if_valid(of_level([&](int l) { return image.width(l); }) - 1),
          point.if_valid(of_level([&](int l) { return image.height(l); }) - 1)};
}

// The window is a square of pixels. OpenCV rotates the patches' offsets within it.
Tuple square_frame(const Keypoint& point, const Spec& spec, const Machine& machine) {
  const int reach = max_offset + spec.patch_size() / 2;
  std::vector<Expr> frame{cast<int>(point.valid),
                          point.if_valid(Keypoint::nearest(point.x) - reach),
                          point.if_valid(Keypoint::nearest(point.y) - reach)};
  if (spec.mode == Mode::opencv) {
    const Expr radians = radians_of(point.angle);
    const auto [c, s] = libm_cosine_and_sine(radians, Float(machine.has_64_bit_types() ? 64 : 32));
    frame.insert(frame.end(), {c, s});
  }
  return Tuple(frame);
}

void define_window(DescribeStages& s, const DescribeInputs& in, const Spec& spec) {
  const FuncRef frame = s.frame(s.point);
  if (spec.mode != Mode::pyramid) {
    const auto corner = [&](Frame member, const Expr& extent) {
      return unsafe_promise_clamped(frame[member], 0, extent - window_size);
    };
    s.window(s.x, s.y, s.point) = in.pixels(corner(origin_x, in.pixels.width()) + s.x,
                                            corner(origin_y, in.pixels.height()) + s.y);
    return;
  }
  const Expr x = frame[origin_x] + s.x * frame[cosine] - s.y * frame[sine];
  const Expr y = frame[origin_y] + s.x * frame[sine] + s.y * frame[cosine];
  s.window(s.x, s.y, s.point) = pixel_at(in.pixels, clamp(x / one, 0, frame[last_x]),
                                         clamp(y / one, 0, frame[last_y]) + frame[top_row]);
}

void define_patches(DescribeStages& s, const DescribeInputs& in, const Spec& spec) {
  std::vector<Expr> corners;
  for (int patch = 0; patch < 3; ++patch) {
    Expr x = byte_of(in.table(s.byte, 0, s.bit), patch);
    Expr y = byte_of(in.table(s.byte, 1, s.bit), patch);
    if (spec.mode == Mode::opencv) {
      // The XOR stops a fused multiply-add, which would round once where OpenCV rounds twice.
      const auto times = [&](const Expr& offset, Frame member) {
        const Expr product = cast<float>(offset - max_offset) * s.frame(s.point)[member];
        return reinterpret<float>(reinterpret<uint32_t>(strict_float(product)) ^
                                  in.zero_at_run_time);
      };
      const auto limited = [](const Expr& offset) {
        return clamp(cast<int>(offset), -max_offset, max_offset) + max_offset;
      };
      const Expr rotated_x = limited(times(x, cosine) - times(y, sine));
      y = limited(times(x, sine) + times(y, cosine));
      x = rotated_x;
    }
    // The XOR hides the corner's range. If Halide knew it to be narrower than a uint8's, it would
    // clamp the index again at every use.
    for (const Expr& corner : {x, y})
      corners.push_back(cast<uint8_t>(corner ^ cast<int>(in.zero_at_run_time)));
  }
  s.patches(s.byte, s.bit, s.point) = Tuple(corners);
}

// The word at this place in each of a, b and c.
WordTriple words_at(DescribeStages& s, const Expr& column, int row, const Machine& machine) {
  const auto corner = [&](int index) {
    const Expr at = cast<int>(s.patches(s.byte, s.bit, s.point)[index]);
    // If NVIDIA's OpenCL compiler knows that an index is not negative, it spends an addition on
    // each column's offset, which the load could have taken as a constant.
    const Expr opaque =
        machine.has(instructions::hide_range) ? at : machine.run(instructions::hide_range, {at});
    return unsafe_promise_clamped(opaque, 0, 2 * max_offset);
  };
  WordTriple words;
  for (int patch = 0; patch < 3; ++patch) {
    words[patch] = s.words(corner(2 * patch) + column, corner(2 * patch + 1) + row, s.point);
  }
  return words;
}

// Sums of uint8 pixels stay below 2^24, so they are exact in any order.
void compare_floats(DescribeStages& s, const Spec& spec, const Machine& machine) {
  s.words(s.x, s.y, s.point) = cast<float>(s.window(s.x, s.y, s.point));
  Expr sum = 0.0F;
  for (int row = 0; row < spec.patch_size(); ++row) {
    const auto [a, b, c] = words_at(s, s.x, row, machine);
    sum += spec.mode == Mode::upright ? abs(a - b) - abs(c - b) : (a - c) * (a + c - 2 * b);
  }
  if (spec.pixel == Pixel::u8)
    sum = cast<int>(sum);  // Unlike floats, these may be added in any order.
  s.column_contrast(s.x, s.byte, s.bit, s.point) = select(s.x < spec.patch_size(), sum, 0);
  s.columns = RDom(0, 8, "columns");
  s.contrast(s.byte, s.bit, s.point) += s.column_contrast(s.columns, s.byte, s.bit, s.point);
}

// A column of a patch is two uint32, the second with three pixels if the patch has seven rows.
void compare_words(DescribeStages& s, const Spec& spec, int word_pixels, const Expr& zero,
                   const Machine& machine) {
  const auto four_from = [&](int row) {
    const auto pixel = [&](int i) -> Expr { return s.window(s.x, s.y + row + i, s.point); };
    return pack_bytes({pixel(0), pixel(1), pixel(2), pixel(3)}, machine);
  };
  const int lower_row = spec.patch_size() - 4;
  const int overlap_bits = 8 * (4 - lower_row);
  if (word_pixels == 4) {
    s.words(s.x, s.y, s.point) = four_from(0);
  } else {
    s.words(s.x, s.y, s.point) =
        cast<uint64_t>(four_from(0)) | (cast<uint64_t>(four_from(lower_row) >> overlap_bits) << 32);
  }

  std::vector<WordTriple> words;
  for (int column = 0; column < spec.patch_size(); ++column) {
    WordTriple upper = words_at(s, column, 0, machine);
    WordTriple lower = word_pixels == 4 ? words_at(s, column, lower_row, machine) : upper;
    for (Expr& word : upper) word = cast<uint32_t>(word);
    for (Expr& word : lower) word = cast<uint32_t>(word >> (word_pixels == 4 ? overlap_bits : 32));
    words.insert(words.end(), {upper, lower});
  }
  const ByteContrast contrast(words, zero, machine);
  s.contrast(s.byte, s.bit, s.point) =
      spec.mode == Mode::upright ? contrast.absolute() : contrast.squared();
}

}  // namespace

DescribeStages define_describe(const DescribeInputs& inputs, const Spec& spec, int word_pixels,
                               const Machine& machine) {
  DescribeStages s;
  const Keypoint point(inputs.keypoints, s.point, inputs.image, spec.mode);
  s.valid(s.point) = cast<uint8_t>(point.valid);
  s.frame(s.point) = spec.mode == Mode::pyramid ? rotated_frame(point, inputs.image, machine)
                                                : square_frame(point, spec, machine);
  define_window(s, inputs, spec);
  define_patches(s, inputs, spec);
  if (word_pixels == 1) {
    compare_floats(s, spec, machine);
  } else {
    compare_words(s, spec, word_pixels, inputs.zero_at_run_time, machine);
  }

  s.each_bit = RDom(0, 8, "each_bit");
  s.bits(s.byte, s.point) = 0;
  s.bits(s.byte, s.point) =
      2 * s.bits(s.byte, s.point) + cast<int>(s.contrast(s.byte, s.each_bit, s.point) < 0);
  s.descriptors(s.byte, s.point) =
      cast<uint8_t>(s.bits(s.byte, s.point) * s.frame(s.point)[in_bounds]);
  return s;
}

}  // namespace sylvite::latch
