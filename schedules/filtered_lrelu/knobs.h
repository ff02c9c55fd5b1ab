#pragma once

#include <utility>

#include "generators/filtered_lrelu/spec.h"
#include "generators/shared/knobs.h"
#include "schedules/filtered_lrelu/tile.h"

namespace sylvite::filtered_lrelu {

struct Knobs : GpuKnobs {
  int tile_width = 0;
  int tile_height = 0;  // On the CPU. On a GPU it follows from `threads`.
  int threads = 0;
  // Whether the block upsamples along y as it loads, or each thread does for its own row, which
  // takes less shared memory and more reads of it.
  int share_tall = 0;
  int capability = 0;   // The clamp takes three instructions, two from sm_80 on, one from sm_86.
  int native_half = 0;  // Converts with cl_khr_fp16 or shaderFloat16, which some devices lack.

  // On tensor cores. See TensorCoreOptions.
  int blocks = 2;
  int lanes_across = 4;
  int loads_ahead = 0;
  // The most steps that a warp takes. Each run starts with a warm-up, but in long runs neighbouring
  // strips drift apart, and the cache then evicts the sectors that they share.
  int run_steps = 4;

  void declare(const Spec& spec, sylvite_backend backend, KnobList& knob) {
    if (spec.on_tensor_cores()) return declare_for_tensor_cores(spec, backend, knob);
    if (backend == SYLVITE_CPU) {
      knob("tile_width", tile_width, 64, {32, 64, 128});
      knob("tile_height", tile_height, 32, {16, 32, 64});
      return;
    }
    const Knobs usual = default_tile(spec, backend);
    knob("threads", threads, usual.threads, {64, 96, 128, 160, 192, 224, 256, 288, 320, 384});
    knob("tile_width", tile_width, usual.tile_width,
         {8, 16, 20, 24, 28, 32, 36, 40, 44, 48, 56, 64});
    if (spec.up > 1 && spec.up_terms != dense) {
      knob("share_tall", share_tall, usual.share_tall, {0, 1});
    }
    if (backend == SYLVITE_CUDA && spec.signs != Signs::read) {
      knob("capability", capability, 75, {75, 80, 86});
    }
    if (backend == SYLVITE_OPENCL && spec.signs != Signs::read)
      knob("capability", capability, 75, {75, 86});
    if ((backend == SYLVITE_OPENCL || backend == SYLVITE_VULKAN) && spec.type == Element::f16) {
      knob("native_half", native_half, 0, {0, 1});
    }
    declare_registers(backend, knob, 168, {64, 72, 80, 96, 128, 168, 255});
    if (backend == SYLVITE_OPENCL) knob("registers", registers, 0, {0, 64, 80, 96, 128, 168});
  }

  [[nodiscard]] Tile tile(const Spec& spec) const {
    return {spec, threads, tile_width, share_tall != 0};
  }

  [[nodiscard]] bool valid(const Spec& spec, const DeviceLimits& limits) const {
    if (limits.backend == SYLVITE_CPU) return true;
    if (spec.on_tensor_cores()) return 4 * blocks % lanes_across == 0;
    // OpenCL names no capability: an older NVIDIA GPU fails to compile, and others ignore it.
    if (limits.backend == SYLVITE_CUDA && capability > std::max(75, limits.cuda_capability))
      return false;
    const bool whole_words = tile_width * spec.down % samples_per_word == 0;
    const Tile shape = tile(spec);
    return (whole_words || spec.signs == Signs::none) && shape.input_columns <= threads &&
           limits.allows(threads, shape.shared_bytes);
  }

 private:
  void declare_for_tensor_cores(const Spec& spec, sylvite_backend backend, KnobList& knob) {
    if (backend == SYLVITE_CPU) return;
    // Exact sums and 4x resampling need many registers, so their strips are narrow. They spend
    // long on a warm-up, so their runs are long.
    const bool is_heavy = spec.splits_sums() || spec.up == 4 || spec.down == 4;
    const int usual_blocks = spec.splits_sums() && spec.down_terms == 3 ? 3 : 4;
    knob("blocks", blocks, spec.down == 4 ? 2 : usual_blocks, {2, 3, 4, 5, 6, 8});
    knob("lanes_across", lanes_across, is_heavy ? 4 : 8, {4, 8});
    knob("loads_ahead", loads_ahead, spec.down == 4 ? 0 : 1, {0, 1});
    knob("run_steps", run_steps, is_heavy ? 32 : 8, {4, 8, 32});
    knob("capability", capability, 80, {80, 86});
    knob("registers", registers, 0, {0, 128, 168});
  }

  // The largest of a few tiles that fits every device of the back end.
  static Knobs default_tile(const Spec& spec, sylvite_backend backend) {
    const DeviceLimits least{backend, 256, (backend == SYLVITE_CUDA ? 64 : 32) * 1024};
    Knobs knobs;
    knobs.share_tall = spec.up > 1 && spec.up_terms == 1 && backend == SYLVITE_CUDA ? 1 : 0;
    // Wider rows spill out of registers. With these filters, Intel's GPUs spill sooner.
    const bool spills_early = backend != SYLVITE_CUDA && spec.signs == Signs::read &&
                              spec.down == 2 && (spec.up_terms == dense || spec.up_terms == 3);
    const int most_samples = spills_early ? 48 : 96;
    for (const auto& [threads, width] :
         {std::pair{128, 32}, {128, 24}, {128, 16}, {96, 16}, {64, 16}, {64, 8}}) {
      knobs.threads = threads;
      knobs.tile_width = width;
      if (width * spec.down <= most_samples && knobs.valid(spec, least)) break;
    }
    return knobs;
  }
};

}  // namespace sylvite::filtered_lrelu
