#pragma once

#include <array>

#include "generators/shared/knobs.h"
#include "generators/sort/spec.h"

namespace sylvite::sort {

// The scatter's knobs set the tile of the whole pass. A tile writes one run for each digit, and
// both ends of a run fill only part of a sector, so larger tiles write more efficiently. But
// registers must hold three tiles for their steps to overlap, which limits the size.
// NOLINTNEXTLINE(misc-multiple-inheritance): both are plain sets of values.
struct Knobs : GpuKnobs, Ranking {
  void declare(const Spec& spec, sylvite_backend backend, KnobList& knob) {
    if (spec.counts()) declare_count(spec, backend, knob);
    if (spec.scatters()) declare_scatter(spec, backend, knob);
    if (spec.step == Step::merge) declare_merge(spec, backend, knob);
    if (spec.step == Step::find_pieces) workers = 64;
    if (spec.step == Step::histogram || spec.step == Step::indices) {
      workers = 256;
      if (backend == SYLVITE_OPENCL) knob("threads", workers, workers, {128, 256});
    }
  }

  [[nodiscard]] bool valid(const Spec& spec, const DeviceLimits& limits) const {
    if (limits.backend == SYLVITE_CPU) return true;
    if (spec.counts() && !spec.atomics) return limits.allows(digit_values, 20 << 10);
    // The entries have two sides, each with a margin.
    if (spec.step == Step::merge) return limits.allows(workers, 8 * spec.words * (size() + 32));
    if (!spec.scatters()) return limits.allows(workers, 4 << 10);
    // Each tile takes 2 KB of workspace for its counts and shifts, which should stay within a fifth
    // of its items' size. A small device has no room for tiles that large.
    const bool has_room = limits.allows(256, 32 << 10);
    if (has_room && size() * spec.words < 2816) return false;
    // Segments take 1 KB for each half a tile, and an item of one word may have two bytes.
    if (has_room && spec.step == Step::scatter_pieces && spec.words == 1 && size() < 5760) {
      return false;
    }
    if (size() > max_counted_tile) return false;
    // A thread holds its items and their places. A block has 65,536 registers at most.
    const bool spills = registers < (items * (spec.words + 1)) + 12;
    if (registers != 0 && (spills || registers * workers > 65536)) return false;
    // The first two words of the items reuse the counters' shared memory, once the ranks are known.
    const int reusing = std::min(spec.words, 2);
    const int shared = reusing * std::max((16 * workers) + 512, size());
    const int small = (workers * 19 / 8) + 36 + digit_values;
    return limits.allows(workers, 4 * (shared + ((spec.words - reusing) * size()) + small));
  }

 private:
  void declare_count(const Spec& spec, sylvite_backend backend, KnobList& knob) {
    items = keys_in_flight;
    if (backend == SYLVITE_CPU) {
      workers = 8;  // Sub-histograms, so that increments for equal keys do not wait for each other.
      items = 1;
    } else if (spec.atomics) {
      knob("threads", workers, spec.step == Step::count ? 256 : 128, {128, 256, 512});
      declare_registers(backend, knob, 64, {40, 64});
    } else {
      workers = private_workers;
    }
  }

  // A tile is the longest row that a merge can take. Rows of a power of two waste the least where
  // the items are one more than such a number.
  void declare_merge(const Spec& spec, sylvite_backend backend, KnobList& knob) {
    if (backend == SYLVITE_CPU) {
      workers = 64;
      items = 8;
      return;
    }
    // The defaults fit 64 KB of shared memory on CUDA, and 32 KB elsewhere.
    constexpr std::array<Tiling, 3> cuda{{{256, 17}, {256, 15}, {512, 5}}};
    constexpr std::array<Tiling, 3> others{{{256, 9}, {256, 7}, {256, 5}}};
    const Tiling usual = (backend == SYLVITE_CUDA ? cuda : others).at(spec.words - 1);
    knob("threads", workers, usual.workers, {64, 128, 256, 512});
    knob("items", items, usual.items, {5, 7, 9, 11, 15, 17});  // Odd, as for the scatter.
    declare_registers(backend, knob, spec.words == 2 ? 80 : 64, {0, 40, 64, 80, 128});
  }

  void declare_scatter(const Spec& spec, sylvite_backend backend, KnobList& knob) {
    if (backend == SYLVITE_CPU) {
      workers = 1;
      // With longer tiles, glibc gives a task's memory back to the system each time.
      knob("tile", items, 16384, {8192, 16384, 32768, 65536});
      return;
    }
    // The defaults fit 64 KB of shared memory on CUDA, and 32 KB elsewhere.
    constexpr std::array<Tiling, 4> cuda{{{384, 15}, {384, 15}, {256, 15}, {256, 11}}};
    constexpr std::array<Tiling, 4> others{{{256, 15}, {128, 19}, {128, 15}, {128, 9}}};
    constexpr std::array usual_registers{56, 80, 128, 128};
    const bool is_cuda = backend == SYLVITE_CUDA;
    Tiling usual = (is_cuda ? cuda : others).at(spec.words - 1);
    int usual_cap = is_cuda ? usual_registers.at(spec.words - 1) : 0;
    // A row's writes stay close together, so more blocks at once gain more than larger tiles do.
    if (spec.step == Step::scatter_pieces && spec.words <= (is_cuda ? 2 : 1)) {
      usual = {256, spec.words == 1 ? 23 : 15};
      if (is_cuda) usual_cap = 64;
    }
    knob("threads", workers, usual.workers, {64, 128, 256, 320, 384, 512});
    // Odd, so that threads that each read consecutive items of shared memory use different banks.
    knob("items", items, usual.items, {3, 9, 11, 13, 15, 19, 23, 27, 29});
    wide = is_cuda ? 1 : 0;
    if (backend == SYLVITE_OPENCL || backend == SYLVITE_VULKAN) knob("wide", wide, 0, {0, 1});
    if (!traits_of(backend).has_register_cap) return;
    knob("registers", registers, usual_cap, {0, 56, 64, 72, 80, 96, 128});
  }
};

}  // namespace sylvite::sort
