// A scan as a step of any driver: make it before `call.start()`, and launch it after.
#pragma once

#include <vector>

#include "runtime/core/variants.h"
#include "schedules/scan/knobs.h"

namespace sylvite::detail {

class PrefixSum {
 public:
  // Chooses kernels and reserves scratch, for up to `length` elements.
  PrefixSum(Call& call, int64_t length);

  // `x` and `y` are rank 1, of one length and of 32-bit integers. `y` may be `x`.
  void launch(const Tensor& x, const Tensor& y, bool inclusive) const;

 private:
  using Kernels = Variants<scan::Spec, scan::Knobs>;

  void launch_level(std::size_t level, const Tensor& x, const Tensor& y, bool inclusive) const;

  Call* call_;
  Kernels::Choice tiles_{}, reduce_{};
  // The sum of each tile, then of each tile of those, until one tile holds them all.
  std::vector<const Tensor*> sums_;
};

}  // namespace sylvite::detail
