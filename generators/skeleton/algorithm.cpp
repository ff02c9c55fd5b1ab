#include "generators/skeleton/algorithm.h"

namespace sylvite::skeleton {

using namespace Halide;

Stages define(const Inputs& inputs, const Spec& spec) {
  Stages s;
  const Expr radius = spec.generic() ? inputs.radius : Expr(spec.radius);
  const Expr width = 2 * radius + 1;
  s.window = RDom(-radius, width, "window");

  const Expr neighbour = clamp(s.x + s.window, 0, inputs.samples.width() - 1);
  s.total(s.x, s.y) += inputs.samples(neighbour, s.y);
  s.mean(s.x, s.y) = s.total(s.x, s.y) / cast<float>(width);
  return s;
}

}  // namespace sylvite::skeleton
