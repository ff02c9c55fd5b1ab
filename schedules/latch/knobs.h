#pragma once

#include "generators/latch/levels.h"
#include "generators/shared/knobs.h"

namespace sylvite::latch {

// The stride between rows of the window's words in shared memory. sylvite.learn_latch picks
// triplets that have no bank conflicts with it.
inline constexpr int word_pitch = 57;

struct Knobs : GpuKnobs {
  int word_pixels = 1;    // In one load of a patch's column; 1 means floats.
  int unrolled = 0;       // How many bits of a byte one iteration makes.
  int unroll_window = 0;  // Whether the loop over a thread's rows of the window is unrolled.
  int threads = 0;        // Of a block that looks for corners, or selects among them.
  // Whether the former sums each column of products once, in shared memory. If not, each thread
  // sums the five that it needs, and the block fits 16 KB.
  int share_sums = 1;
  int columns = 0;  // Of a thread that resamples.
  int rows = 0;     // Of a thread that resamples or looks for corners.
  int points = 0;   // Of a block that finds keypoints' angles.
  int task = 0;     // Rows, tiles or points of a CPU task.

  void declare(const Spec& spec, sylvite_backend backend, KnobList& knob) {
    if (backend == SYLVITE_CPU) return knob("task", task, 32, {8, 32, 128});
    switch (spec.step) {
      case Step::describe:
        if (spec.pixel == Pixel::u8) {
          // Metal has no 64-bit integers, and its schedules are tested as OpenCL's defaults.
          knob("word_pixels", word_pixels, backend == SYLVITE_CUDA ? 8 : 4, {4, 8});
        }
        if (spec.mode == Mode::pyramid) knob("unroll_window", unroll_window, 0, {0, 1});
        knob("unrolled", unrolled, 1, {1, 2, 4});
        return declare_registers(backend, knob, 0, {0, 64, 96});
      case Step::corners:
        knob("rows", rows, 4, {4, 8, 16});
        knob("threads", threads, 192, {128, 160, 192, 288});
        if (backend == SYLVITE_OPENCL) knob("share_sums", share_sums, 1, {0, 1});
        return declare_registers(backend, knob, 0, {0, 32, 40, 56});
      case Step::keypoints: return knob("points", points, 4, {2, 4, 8});
      case Step::mask:
      case Step::regions:
      case Step::turns: return knob("threads", threads, 128, {128, 256});
      default: knob("columns", columns, 2, {1, 2}); return knob("rows", rows, 4, {2, 4, 8});
    }
  }

  [[nodiscard]] bool valid(const Spec& spec, const DeviceLimits& limits) const {
    if (limits.backend == SYLVITE_CPU) return true;
    const int warps = spec.step == Step::octave ? resample_rows / rows : 2 * points;
    const int words = word_pitch * window_size * std::max(word_pixels, 4);
    const int sums = spec.step == Step::corners && share_sums != 0 ? 27 * 1024 : 0;
    return limits.allows(std::max({max_bytes, 32 * warps, threads}),
                         spec.step == Step::describe ? words : sums);
  }
};

}  // namespace sylvite::latch
