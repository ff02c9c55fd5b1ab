#include "generators/jpeg/colour.h"

namespace sylvite::jpeg {

using namespace Halide;

constexpr int one = 65536;

std::vector<Expr> to_ycbcr(const std::vector<Expr>& pixel, const FixedPoint& ops) {
  const auto weigh = [&](int red, int green, int blue) {
    if (pixel.size() == 1) return ops.dot_bytes(pixel[0], {red, green, blue, 0}, one / 2) >> 16;
    // The weights add up to one or to nothing, so distances from green need only two products.
    const Expr base = ops.as_short(pixel[1]);
    return base * ((red + green + blue) / one) +
           ops.mix_shorts(ops.as_short(pixel[0]) - base, red, ops.as_short(pixel[2]) - base, blue);
  };
  // Chroma is 128 + ((weights . pixel + 32767) >> 16). It is written with the weights negated,
  // because -32768 fits in 16 bits and 32768 does not.
  return {weigh(19595, 38470, 7471), 128 - weigh(11059, 21709, -32768),
          128 - weigh(-32768, 27439, 5329)};
}

std::vector<Expr> to_rgb(const Expr& y, const Expr& cb, const Expr& cr, const FixedPoint& ops) {
  const Expr luma = ops.as_short(y);
  const Expr blue = ops.as_short(cb) - 128;
  const Expr red = ops.as_short(cr) - 128;
  return {luma + ops.mix_shorts(red, 91881, blue, 0),
          luma + ops.mix_shorts(blue, -22554, red, -46802),
          luma + ops.mix_shorts(blue, 116130, red, 0)};
}

}  // namespace sylvite::jpeg
