// The 16-bit taps and constants of a tensor-core kernel.
//
// The values between its four passes are 16-bit, so each pass is scaled to keep them in range, and
// the last pass undoes that. The scales are otherwise free, and are chosen so that the taps round
// well.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "runtime/ops/filtered_lrelu/problem.h"

namespace sylvite::detail {

struct ScaledTaps {
  // Two taps to a word, and zeros after the filter's own. No variant has more than 24.
  using Pairs = std::array<std::uint32_t, 12>;
  // As TensorCoreInputs has them.
  std::vector<Pairs> up_rows, up_columns, down_rows, down_columns;
  float ratio = 0;
  std::uint32_t ratio_pair = 0, limit = 0, input_scale = 0;

  // Null if the kernel keeps the operator's error bound. Otherwise why it would not.
  const char* objection = nullptr;
};

// The filters must fit the variant, and have its number of terms.
ScaledTaps scale_taps(const LreluProblem& problem, const filtered_lrelu::Spec& spec);

}  // namespace sylvite::detail
