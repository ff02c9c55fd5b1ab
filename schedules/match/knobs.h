#pragma once

#include "generators/match/spec.h"
#include "generators/shared/knobs.h"

namespace sylvite::match {

struct Knobs : GpuKnobs {
  int threads = 1;
  // The rest are for the search.
  int queries = 1;  // How many share each load of a row: in a GPU thread, or in a CPU's vectors.
  int adders = 0;   // See generators/primitives/hamming.h.
  int unroll = 1;   // Rows in one iteration of the inner loop.
  int product_bits = 1;  // Tensor cores multiply single bits, or bits that are spread into bytes.
  int tasks = 0;         // The other set is cut into chunks until there are about this many blocks.

  void declare(const Spec& spec, sylvite_backend backend, KnobList& knob) {
    const bool cpu = backend == SYLVITE_CPU;
    if (!cpu) knob("threads", threads, 128, {64, 128, 256});
    if (spec.step != Step::search) return;
    if (spec.tensor_cores) return declare_for_tensor_cores(cpu, knob);
    const bool wide = spec.words > 8;
    if (cpu) {
      knob("queries", queries, 16, {8, 16, 32});
      adders = 4;
      tasks = 64;
      return;
    }
    knob("queries", queries, 2, {1, 2, 4});
    knob("adders", adders, wide ? 2 : 1, {0, 1, 2, 3});
    knob("unroll", unroll, 4, {1, 2, 4, 8});
    knob("tasks", tasks, 8192, {2048, 4096, 8192, 16384});
  }

  // The queries of one block or task. The packed queries are padded to a multiple of it.
  [[nodiscard]] int tile() const { return threads * queries; }

  [[nodiscard]] bool valid(const Spec& /*spec*/, const DeviceLimits& limits) const {
    // Spread into bytes, more queries would not fit a thread's registers.
    if (product_bits == 8 && queries > 1) return false;
    return limits.backend == SYLVITE_CPU || limits.allows(threads, 0);
  }

 private:
  // Products of bits are the quickest up to sm_90, but later GPUs have no hardware for them.
  void declare_for_tensor_cores(bool cpu, KnobList& knob) {
    knob("product_bits", product_bits, 8, {1, 8});
    if (cpu) {
      threads = 32;
      tasks = 64;
      return;
    }
    knob("queries", queries, 1, {1, 2, 4});
    knob("tasks", tasks, 2048, {512, 1024, 2048, 4096});
  }
};

}  // namespace sylvite::match
