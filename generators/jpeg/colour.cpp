#include "generators/jpeg/colour.h"

#include "generators/primitives/packed.h"

namespace sylvite::jpeg {

using namespace Halide;

constexpr int one = 65536;

std::vector<Expr> to_ycbcr(const std::vector<Expr>& pixel, const Machine& machine) {
  const auto weigh = [&](int red, int green, int blue) {
    if (pixel.size() == 1)
      return dot_bytes(pixel[0], {red, green, blue, 0}, one / 2, machine) >> 16;
    // The weights add up to one or to nothing, so distances from green need only two products.
    const Expr base = as_short(pixel[1], machine);
    return base * ((red + green + blue) / one) + mix_shorts(as_short(pixel[0], machine) - base, red,
                                                            as_short(pixel[2], machine) - base,
                                                            blue, machine);
  };
  // Chroma is 128 + ((weights . pixel + 32767) >> 16). It is written with the weights negated,
  // because -32768 fits in 16 bits and 32768 does not.
  return {weigh(19595, 38470, 7471), 128 - weigh(11059, 21709, -32768),
          128 - weigh(-32768, 27439, 5329)};
}

std::vector<Expr> to_rgb(const Expr& y, const Expr& cb, const Expr& cr, const Machine& machine) {
  const Expr luma = as_short(y, machine);
  const Expr blue = as_short(cb, machine) - 128;
  const Expr red = as_short(cr, machine) - 128;
  return {luma + mix_shorts(red, 91881, blue, 0, machine),
          luma + mix_shorts(blue, -22554, red, -46802, machine),
          luma + mix_shorts(blue, 116130, red, 0, machine)};
}

}  // namespace sylvite::jpeg
