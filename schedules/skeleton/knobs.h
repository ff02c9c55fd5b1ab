#pragma once

#include "generators/shared/knobs.h"
#include "generators/skeleton/spec.h"

namespace sylvite::skeleton {

struct Knobs : GpuKnobs {
  int threads = 0;
  int rows = 0;  // Of a GPU thread, or of a CPU task.

  // Each knob's name, default and allowed values.
  void declare(const Spec& /*spec*/, sylvite_backend backend, KnobList& knob) {
    if (backend == SYLVITE_CPU) return knob("rows", rows, 16, {4, 16, 64});
    knob("threads", threads, 128, {64, 128, 256, 512});
    knob("rows", rows, 2, {1, 2, 4, 8});
  }

  [[nodiscard]] bool valid(const Spec& /*spec*/, const DeviceLimits& limits) const {
    return limits.backend == SYLVITE_CPU || limits.allows(threads, /*shared=*/0);
  }
};

}  // namespace sylvite::skeleton
