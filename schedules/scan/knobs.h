#pragma once

#include "generators/scan/spec.h"
#include "generators/shared/knobs.h"

namespace sylvite::scan {

// NOLINTNEXTLINE(misc-multiple-inheritance): both are plain sets of values.
struct Knobs : GpuKnobs, Tiling {
  void declare(const Spec& spec, sylvite_backend backend, KnobList& knob) {
    const bool reduces = spec.step == Step::reduce;
    if (backend == SYLVITE_CPU) {
      workers = 16;
      items = 1;
      if (!reduces) knob("items", items, 256, {64, 256, 1024});
      return;
    }
    knob("threads", workers, 256, {128, 256, 512, 1024});
    // Odd, so that threads that each read consecutive items of shared memory use different banks.
    knob("items", items, 15, {7, 11, 15, 23, 31});
  }

  [[nodiscard]] bool valid(const Spec& spec, const DeviceLimits& limits) const {
    // The tile is in shared memory twice: as it was loaded, and as its sums.
    const int words = spec.step == Step::reduce ? 2 * workers : (2 * size()) + (2 * workers);
    return limits.backend == SYLVITE_CPU || limits.allows(workers, 4 * words);
  }
};

}  // namespace sylvite::scan
