#pragma once

#include "generators/bias_act/spec.h"
#include "generators/shared/knobs.h"

namespace sylvite::bias_act {

struct Knobs : GpuKnobs {
  int threads = 0;
  int task = 0;  // Runs of elements in a CPU task.

  void declare(const Spec& /*spec*/, sylvite_backend backend, KnobList& knob) {
    if (backend == SYLVITE_CPU) {
      knob("task", task, 32, {8, 32, 128});
      return;
    }
    knob("threads", threads, 128, {64, 128, 256, 512});
    declare_registers(backend, knob, 0, {0, 32, 40});
  }

  [[nodiscard]] bool valid(const Spec& /*spec*/, const DeviceLimits& limits) const {
    return limits.backend == SYLVITE_CPU || limits.allows(threads, 0);
  }
};

}  // namespace sylvite::bias_act
