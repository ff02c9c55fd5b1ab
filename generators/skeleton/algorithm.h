// What is computed: the mean of a square round each pixel, with the image's edges repeated. This
// file knows nothing of targets, tiles or threads, and the build also compiles it alone as the
// reference.
#pragma once

#include <Halide.h>

namespace sylvite::skeleton {

// Everything that a schedule may name.
struct Stages {
  Halide::Var x{"x"}, y{"y"};
  Halide::RDom window;
  Halide::Func padded{"padded"};
  Halide::Func total{"total"};
  Halide::Func mean{"mean"};
};

// Halide lists dimensions from the innermost, so `image(x, y)` is `image[y][x]` to a caller.
inline Stages define(const Halide::ImageParam& image, const Halide::Expr& radius) {
  using namespace Halide;
  Stages s;
  const Expr side = 2 * radius + 1;
  s.window = RDom(-radius, side, -radius, side, "window");

  s.padded(s.x, s.y) = image(clamp(s.x, 0, image.width() - 1), clamp(s.y, 0, image.height() - 1));
  s.total(s.x, s.y) += s.padded(s.x + s.window.x, s.y + s.window.y);
  s.mean(s.x, s.y) = s.total(s.x, s.y) / cast<float>(side * side);
  return s;
}

}  // namespace sylvite::skeleton
