#include "generators/latch/rules.h"

namespace sylvite::latch {

using namespace Halide;

Expr resampling_ratio(const Expr& which) {
  return pick(which, resamplings.size(), [](int i) { return resamplings[i].ratio; });
}

ResamplingTaps::ResamplingTaps(const Expr& i, const Expr& which) {
  const Expr ratio = resampling_ratio(which);
  const Expr side = pick(which, resamplings.size(), [](int r) { return resamplings[r].side_tap; });
  const Expr centre = 256 - 2 * side;
  position = i * ratio + (ratio - one) / 2;
  // The bilinear weights, in 16ths, convolved with the blur.
  const Expr right = (position % one) / (one / 16);
  const Expr left = 16 - right;
  weights = {left * side / 16, (left * centre + right * side) / 16,
             (left * side + right * centre) / 16, right * side / 16};
}

Expr harris(const Expr& xx, const Expr& xy, const Expr& yy) {
  // This leaves room in an int32 for four bits that break ties within a cell.
  constexpr int max_response = (1 << 27) - 1;
  const Expr trace = xx + yy;
  return clamp(xx * yy - xy * xy - ((trace * trace) >> 4), 0, max_response);
}

Expr strength_of(const Expr& response, const Expr& level) {
  // A float's exponent and leading mantissa bits are its logarithm, here with 11 bits of fraction.
  const Expr logarithm = (reinterpret<int>(cast<float>(response)) >> 12) - (127 << 11);
  return 1 + logarithm + level * (1024 / levels_per_octave);
}

Expr parabola_peak(const Expr& before, const Expr& peak, const Expr& after) {
  const Expr rise = cast<uint32_t>(max(peak - before, 0));
  const Expr fall = cast<uint32_t>(max(peak - after, 0));
  return select(rise == fall, subpixels / 2,
                cast<int>((rise * subpixels + (rise + fall) / 2) / max(rise + fall, 1)));
}

Expr image_coordinate(const Expr& from_edge, const Expr& scale) {
  // This has 24 bits, so it is exact as a float.
  const Expr scaled = (cast<uint32_t>(from_edge) * cast<uint32_t>(scale)) >> 8;
  return cast<float>(cast<int>(scaled) - 128) / 256;
}

Expr size_at(const Expr& scale) { return cast<float>(keypoint_size * scale) / one; }

Expr disc_weight(const Expr& dx, const Expr& dy) {
  return max(disc_rim * disc_rim - dx * dx - dy * dy, 0);
}

Keypoint::Keypoint(const Func& bits, const Var& point, const Levels<Expr>& image, Mode mode) {
  const auto field = [&](int index) {
    constexpr int two_to_the_20 = (127 + 20) << 23;  // As the bits of a float.
    const Expr word = bits(index, point);
    const Expr is_usable = (word & 0x7fffffff) < two_to_the_20;
    valid = valid && is_usable;
    return reinterpret<float>(select(is_usable, word, 0));
  };
  x = field(0);
  y = field(1);
  if (mode == Mode::pyramid) size = field(2);
  if (mode != Mode::upright) angle = field(3);

  for (const auto& [at, extent] :
       {std::pair{x, image.image_width}, std::pair{y, image.image_height}}) {
    if (mode == Mode::pyramid) {
      const Expr radius = fixed(size) / 2;
      valid =
          valid && radius > 0 && from_edge(at) >= radius && from_edge(at) + radius <= extent * 256;
    } else if (mode == Mode::upright) {
      valid = valid && nearest(at) >= upright_margin && nearest(at) <= extent - upright_margin;
    } else {
      // OpenCV's test rounds halves to even, but its window rounds them up.
      valid = valid && at > opencv_margin - 0.5F && nearest(at) < extent - opencv_margin;
    }
  }
}

Expr level_for(const Expr& size) {
  Expr level = 0;
  for (int above = 1; above < levels; ++above) {
    const double halfway = std::sqrt(scale_of(above - 1) * scale_of(above)) / one;
    level = select(size >= static_cast<int>(256 * keypoint_size * halfway), above, level);
  }
  return level;
}

Expr inverse_scale(const Expr& level) {
  return pick(level, levels, [](int l) { return static_cast<int>((1LL << 41) / scale_of(l)); });
}

std::pair<Expr, Expr> sample_step(const Expr& size, const Expr& degrees) {
  const Expr step = size / (2 * max_offset);
  const Expr angle = cast<int>(degrees * degree);
  return {(step * integer_sine(angle + right_angle)) >> sine_bits,
          (step * integer_sine(angle)) >> sine_bits};
}

Expr radians_of(const Expr& degrees) {
  return strict_float(degrees * static_cast<float>(M_PI / 180));
}

}  // namespace sylvite::latch
