#pragma once

#include "generators/shared/knobs.h"

namespace sylvite::centre {

struct Spec {
  bool subtracts = false;  // If not, the kernel takes the means.

  void declare(SpecFields& field) { field("subtracts", subtracts); }
};

struct Knobs : GpuKnobs {
  int threads = 0;

  void declare(const Spec& /*spec*/, sylvite_backend /*backend*/, KnobList& knob) {
    knob("threads", threads, 32, {16, 32, 64});
  }
  [[nodiscard]] static bool valid(const Spec& /*spec*/, const DeviceLimits& /*limits*/) {
    return true;
  }
};

}  // namespace sylvite::centre
