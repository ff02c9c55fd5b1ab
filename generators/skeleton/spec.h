// What one skeleton kernel is compiled for. The driver reads it too, so no Halide include.
#pragma once

#include "generators/shared/fields.h"

namespace sylvite::skeleton {

struct Spec {
  int radius = 0;  // A variant that leaves it at 0 takes any, at run time.

  void declare(SpecFields& field) { field("radius", radius); }
  [[nodiscard]] bool generic() const { return radius == 0; }
};

}  // namespace sylvite::skeleton
