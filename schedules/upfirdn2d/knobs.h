#pragma once

#include "generators/upfirdn2d/spec.h"
#include "schedules/common/knobs.h"

namespace sylvite::upfirdn2d {

struct Knobs : GpuKnobs {
  int threads = 0;
  int rows = 0;  // Of a GPU thread's strip, or of a CPU task.

  void declare(const Spec& spec, sylvite_backend backend, KnobList& knob) {
    if (backend == SYLVITE_CPU) {
      knob("rows", rows, 16, {8, 16, 32, 64});
      return;
    }
    knob("threads", threads, 128, {64, 128, 256, 512});
    if (!spec.generic()) knob("rows", rows, spec.down == 2 ? 8 : 16, {4, 8, 16, 32});
  }

  [[nodiscard]] bool valid(const Spec& /*spec*/, const DeviceLimits& limits) const {
    return limits.backend == SYLVITE_CPU || limits.allows(threads, 0);
  }
};

}  // namespace sylvite::upfirdn2d
