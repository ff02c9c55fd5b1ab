// Choosing and launching a fused kernel.
#pragma once

#include <optional>

#include "runtime/core/variants.h"
#include "runtime/ops/filtered_lrelu/problem.h"
#include "runtime/ops/filtered_lrelu/scaled_taps.h"
#include "runtime/ops/upfirdn2d/planes.h"
#include "schedules/filtered_lrelu/knobs.h"

namespace sylvite::detail {

class FusedKernel {
 public:
  using Kernels = Variants<filtered_lrelu::Spec, filtered_lrelu::Knobs>;
  using Choice = Kernels::Choice;

  // The first variant that fits, if any does. `width` is the output's, and `shortest_side` the
  // least among the planes of the input and the output.
  static std::optional<FusedKernel> choose(Call& call, const LreluProblem& problem, int64_t width,
                                           int64_t shortest_side);

  [[nodiscard]] const filtered_lrelu::Spec& spec() const { return choice_.spec; }

  // The images are [plane, row, column], and the signs [plane, word, row].
  struct Views {
    Planes planes;
    Tensor input, output, signs;
    const Tensor* bias;  // The whole of it, or null.
  };
  void launch(Call& call, const LreluProblem& problem, const Views& views) const;

 private:
  Choice choice_{};
  ScaledTaps scaled_taps_;              // On tensor cores.
  const Tensor* dense_taps_ = nullptr;  // Of whichever filter is dense.
};

}  // namespace sylvite::detail
