#pragma once

#include "generators/concat/spec.h"
#include "generators/shared/knobs.h"

namespace sylvite::concat {

struct Knobs : GpuKnobs {
  int threads = 0;
  int items = 0;      // Units that a GPU thread has in flight.
  int reads_all = 0;  // See define_rows.
  int task = 0;       // Runs of elements in a CPU task.

  void declare(const Spec& spec, sylvite_backend backend, KnobList& knob) {
    if (backend == SYLVITE_CPU) return knob("task", task, 64, {16, 64, 256});
    knob("threads", threads, 256, {64, 128, 256, 512});
    if (spec.strided()) return;
    // Each item repeats the search among the slots, which is most of the code.
    if (spec.slots > 4) return knob("items", items, 2, {1, 2, 4});
    knob("items", items, spec.unit == widest_unit ? 2 : 8, {1, 2, 4, 8, 16});
    if (spec.unit == 1) knob("reads_all", reads_all, 0, {0, 1});
  }

  [[nodiscard]] bool valid(const Spec& /*spec*/, const DeviceLimits& limits) const {
    return limits.backend == SYLVITE_CPU || limits.allows(threads, 0);
  }
};

}  // namespace sylvite::concat
