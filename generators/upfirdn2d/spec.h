// What one upfirdn2d kernel is compiled for.
#pragma once

#include "generators/shared/element.h"

namespace sylvite::upfirdn2d {

struct Spec {
  // The types of the input and the output. They differ where one is the scratch between two passes.
  Element from = Element::f32;
  Element to = Element::f32;
  // The same along both axes. A variant that leaves them at 0 takes any, at run time.
  int up = 0;
  int down = 0;
  int taps = 0;

  void declare(SpecFields& field) {
    declare_element(field, "from", from);
    to = from;
    declare_element(field, "to", to);
    field("up", up);
    field("down", down);
    field("taps", taps);
  }

  [[nodiscard]] bool generic() const { return taps == 0; }
};

}  // namespace sylvite::upfirdn2d
