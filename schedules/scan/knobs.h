#pragma once

#include "generators/scan/spec.h"
#include "generators/shared/knobs.h"

namespace sylvite::scan {

// NOLINTNEXTLINE(misc-multiple-inheritance): both are plain sets of values.
struct Knobs : GpuKnobs, Tiling {
  int reach = 0;  // Of the look-back.
  // Whether a tile's sums take the shared memory that it was loaded into. More blocks then fit a
  // multiprocessor, but each is slower.
  int one_copy = 1;

  void declare(const Spec& spec, sylvite_backend backend, KnobList& knob) {
    if (backend == SYLVITE_CPU) {
      workers = 16;
      items = 1;
      if (spec.step == Step::tiles) knob("items", items, 256, {64, 256, 1024});
      return;
    }
    if (spec.step == Step::clear) {
      workers = 256;
      return;
    }
    // NVIDIA's Vulkan leaves a multiprocessor under half of its shared memory.
    const bool is_short_of_shared = backend == SYLVITE_VULKAN;
    knob("threads", workers, 256, {128, 256, 512, 1024});
    // Odd, so that threads that each read consecutive items of shared memory use different banks.
    if (spec.step == Step::look_back) {
      int usual = spec.words == 1 ? 31 : 15;
      if (is_short_of_shared) usual = spec.words == 1 ? 19 : 11;
      knob("items", items, usual, {7, 11, 15, 19, 23, 31, 39, 47});
      knob("reach", reach, 64, {32, 64, 128, 256});
      declare_registers(backend, knob, 0, {0, 40, 48, 64, 80, 128});
    } else if (spec.words == 1) {
      knob("items", items, 15, {7, 11, 15, 23, 31});
    } else {
      knob("items", items, 7, {5, 7, 11, 15});
    }
    if (spec.step == Step::tiles) knob("one_copy", one_copy, is_short_of_shared ? 1 : 0, {0, 1});
  }

  [[nodiscard]] bool valid(const Spec& spec, const DeviceLimits& limits) const {
    if (reach * spec.words > workers) return false;
    const int copies = 2 - one_copy;
    const int tile = spec.step == Step::reduce ? 0 : copies * size();
    return limits.backend == SYLVITE_CPU ||
           limits.allows(workers, 4 * spec.words * (tile + (2 * workers)));
  }
};

}  // namespace sylvite::scan
