#include "generators/jpeg/colour.h"

#include "generators/jpeg/tables.h"
#include "generators/primitives/packed.h"

namespace sylvite::jpeg {

using namespace Halide;

std::vector<Expr> to_ycbcr(const std::vector<Expr>& pixel, const Machine& machine) {
  const auto weigh = [&](const RgbWeights& weights, int sign) {
    const int red = sign * weights.red;
    const int green = sign * weights.green;
    const int blue = sign * weights.blue;
    if (pixel.size() == 1)
      return dot_bytes(pixel[0], {red, green, blue, 0}, colour_one / 2, machine) >> colour_bits;
    // The weights add up to 1 or to 0, so the differences from green need only two products.
    const Expr base = as_short(pixel[1], machine);
    return base * ((red + green + blue) / colour_one) +
           mix_shorts(as_short(pixel[0], machine) - base, red, as_short(pixel[2], machine) - base,
                      blue, machine);
  };
  // Chroma is 128 + ((weights . pixel + 32767) >> 16). It is written with the weights negated,
  // because -32768 fits in 16 bits and 32768 does not.
  return {weigh(y_weights, 1), 128 - weigh(cb_weights, -1), 128 - weigh(cr_weights, -1)};
}

std::vector<Expr> to_rgb(const Expr& y, const Expr& cb, const Expr& cr, const Machine& machine) {
  const Expr luma = as_short(y, machine);
  const Expr blue = as_short(cb, machine) - 128;
  const Expr red = as_short(cr, machine) - 128;
  return {luma + mix_shorts(red, red_weights.cr, blue, red_weights.cb, machine),
          luma + mix_shorts(blue, green_weights.cb, red, green_weights.cr, machine),
          luma + mix_shorts(blue, blue_weights.cb, red, blue_weights.cr, machine)};
}

}  // namespace sylvite::jpeg
