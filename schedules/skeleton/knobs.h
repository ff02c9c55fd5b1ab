// What a kernel has compiled in, and what the tuner may change. The library reads this file too, so
// it includes no Halide.
#pragma once

#include "generators/shared/knobs.h"

namespace sylvite::skeleton {

inline constexpr int max_radius = 8;  // The manifest has the same range.

// The manifest gives each variant's values.
struct Spec {
  int radius = -1;  // A variant that leaves it out takes any, at run time.

  void declare(SpecFields& field) { field("radius", radius); }
  [[nodiscard]] bool takes_any_radius() const { return radius < 0; }
  [[nodiscard]] int halo() const { return 2 * (takes_any_radius() ? max_radius : radius); }
};

struct Knobs : GpuKnobs {
  int threads = 0;
  int rows = 0;  // Of a GPU block, or of a CPU task.

  // Each knob's name, default and allowed values.
  void declare(const Spec& /*spec*/, sylvite_backend backend, KnobList& knob) {
    if (backend == SYLVITE_CPU) return knob("rows", rows, 16, {4, 16, 64});
    knob("threads", threads, 128, {32, 64, 128, 256, 512});
    knob("rows", rows, 8, {2, 4, 8, 16});
  }

  // This keeps the tuner from compiling what cannot run.
  [[nodiscard]] bool valid(const Spec& spec, const DeviceLimits& limits) const {
    const int shared_bytes = 4 * (threads + spec.halo()) * (rows + spec.halo());
    return limits.backend == SYLVITE_CPU || limits.allows(threads, shared_bytes);
  }
};

}  // namespace sylvite::skeleton
