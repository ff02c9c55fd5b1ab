#pragma once

#include <algorithm>
#include <array>

#include "generators/onesweep/spec.h"
#include "generators/shared/knobs.h"

namespace sylvite::onesweep {

// A larger tile writes longer runs, and has fewer tiles in flight to look back over. So the best is
// about the largest of which two fit a multiprocessor.
// NOLINTNEXTLINE(misc-multiple-inheritance): both are plain sets of values.
struct Knobs : GpuKnobs, Sweep {
  int copies =
      1;  // Of the count's counters. With 32, no two lanes meet in a bank of shared memory.

  void declare(const Spec& spec, sylvite_backend backend, KnobList& knob) {
    workers = digit_values;
    if (backend == SYLVITE_CPU) {
      // These suit tests: small tiles, and both ways to move values.
      items = 3;
      window = 2;
      in_turn = spec.value_bits == 64 ? 1 : 0;
    } else if (spec.step == Step::count) {
      knob("threads", workers, 512, {256, 512, 1024});
      knob("items", items, 8, {8, 16});
      knob("copies", copies, 1, {1, 8, 16, 32});
    } else if (spec.step == Step::pass) {
      declare_pass(spec, backend, knob);
    }
  }

  // The greatest divisor of a thread's items that is at most 12.
  [[nodiscard]] int batch() const {
    int size = 12;
    while (items % size != 0) --size;
    return size;
  }

  [[nodiscard]] bool valid(const Spec& spec, const DeviceLimits& limits) const {
    if (limits.backend == SYLVITE_CPU || spec.step == Step::clear) return true;
    if (spec.step == Step::count) {
      return limits.allows(workers, spec.most_passes() * digit_values * ((4 * copies) + 9));
    }
    const int key = spec.key_bits / 32, value = spec.value_bits / 32;
    // A tile's status words take 1 KB, which should stay within a fifth of its items' size.
    if (size() * (key + value) < 2048) return false;
    // A thread holds its items, and in turn their places too. A block has 65,536 registers at most.
    const int held = items * (key + value + in_turn);
    if (registers != 0 && (registers < held + 16 || registers * workers > 65536)) return false;
    const int cursors = workers / 32 * digit_values, small = 576;
    // On Vulkan, types of different widths cannot take turns in the same shared memory.
    const bool reuses_tile = in_turn != 0 && (limits.backend != SYLVITE_VULKAN || key == value);
    const int words = cursors + (size() * (reuses_tile ? std::max(key, value) : key + value));
    return limits.allows(workers, 4 * (words + small));
  }

 private:
  // The defaults fit 64 KB of shared memory on CUDA, and NVIDIA's 48 KB elsewhere.
  void declare_pass(const Spec& spec, sylvite_backend backend, KnobList& knob) {
    struct Usual {
      int cuda_items, other_items, registers;
    };
    constexpr std::array<std::array<Usual, 3>, 2> by_key_and_value{
        {{{{48, 36, 80}, {36, 36, 128}, {24, 18, 128}}},
         {{{24, 18, 80}, {28, 18, 128}, {20, 18, 128}}}}};
    // Records have long runs even from a small tile, of which more fit a multiprocessor.
    const bool at_once = backend == SYLVITE_CUDA && spec.records == Records::to;
    const Usual usual = at_once ? Usual{24, 0, 80}
                                : by_key_and_value.at(spec.key_bits / 64).at(spec.value_bits / 32);
    knob("threads", workers, 256, {256, 320, 384, 512});
    int usual_items = backend == SYLVITE_CUDA ? usual.cuda_items : usual.other_items;
    if (backend == SYLVITE_VULKAN && spec.key_bits + spec.value_bits == 96) usual_items = 12;
    knob("items", items, usual_items, {8, 12, 16, 18, 20, 24, 28, 30, 32, 36, 40, 44, 48});
    knob("window", window, 8, {4, 8, 12, 16});
    if (spec.value_bits != 0) knob("in_turn", in_turn, at_once ? 0 : 1, {0, 1});
    if (!traits_of(backend).has_register_cap) return;
    knob("registers", registers, usual.registers, {0, 64, 80, 96, 128});
  }
};

}  // namespace sylvite::onesweep
