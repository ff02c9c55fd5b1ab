#pragma once

#include "generators/filtered_snake/spec.h"
#include "generators/shared/knobs.h"
#include "generators/shared/tiling.h"

namespace sylvite::filtered_snake {

// On a GPU the workers are a block's threads, and on the CPU they are the lanes of a vector or two.
// NOLINTNEXTLINE(misc-multiple-inheritance): both are plain sets of values.
struct Knobs : GpuKnobs, Tiling {
  void declare(const Spec& spec, sylvite_backend backend, KnobList& knob) {
    if (spec.step == Step::parameters) {
      workers = backend == SYLVITE_CPU ? 8 : 64;
      return;
    }
    if (backend == SYLVITE_CPU) {
      workers = 16;
      return knob("items", items, 32, {8, 16, 32, 64});
    }
    // The defaults keep a block within 16 KB.
    const bool forward = spec.step == Step::forward;
    const bool wide = spec.type == Element::f64;
    knob("threads", workers, forward && !wide ? 128 : 64, {32, 64, 128, 256});
    // A thread has consecutive items. An odd number of them puts the threads in different banks of
    // shared memory, and more of them repeat fewer of their neighbours' samples.
    const int usual = forward ? 15 : 11;
    knob("items", items, wide ? 5 : usual, {5, 7, 9, 11, 15, 19, 23});
    declare_registers(backend, knob, 0, {0, 64, 80, 96, 128});
  }

  [[nodiscard]] bool valid(const Spec& spec, const DeviceLimits& limits) const {
    const int arrays = spec.step == Step::forward ? 2 : 5;
    const int shared = arrays * size() * bytes_of(arithmetic_of(spec.type));
    return limits.backend == SYLVITE_CPU || limits.allows(workers, shared);
  }
};

}  // namespace sylvite::filtered_snake
