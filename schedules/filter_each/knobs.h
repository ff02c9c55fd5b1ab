#pragma once

#include "generators/filter_each/spec.h"
#include "generators/shared/knobs.h"

namespace sylvite::filter_each {

inline constexpr int tile_width = 32;

struct Knobs : GpuKnobs {
  int rows = 0;      // Of a GPU thread, or of a CPU task.
  int strips = 0;    // How many threads of a block lie one above the other.
  int unrolled = 0;  // The rows of the filter that one step of a thread takes.
  int vectors = 0;   // That the CPU sums side by side.

  void declare(const Spec& /*spec*/, sylvite_backend backend, KnobList& knob) {
    if (backend == SYLVITE_CPU) {
      knob("rows", rows, 64, {16, 32, 64, 128});
      return knob("vectors", vectors, 8, {2, 4, 8});
    }
    knob("rows", rows, 8, {4, 8, 16});
    knob("strips", strips, 4, {2, 4, 8});
    knob("unrolled", unrolled, 7, {3, 4, 7, 8});
    declare_registers(backend, knob, 0, {0, 40, 64});
  }

  [[nodiscard]] bool valid(const Spec& /*spec*/, const DeviceLimits& limits) const {
    const int shared = 4 * (tile_width + max_taps - 1) * (rows * strips + max_taps - 1);
    return limits.backend == SYLVITE_CPU || limits.allows(tile_width * strips, shared);
  }
};

}  // namespace sylvite::filter_each
