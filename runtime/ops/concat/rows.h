// Concat as rows side by side, which one launch does for many inputs.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "runtime/core/variants.h"
#include "schedules/concat/knobs.h"

namespace sylvite::detail {

using ConcatVariants = Variants<concat::Spec, concat::Knobs>;

// A tensor as evenly spaced rows with no gap inside one. Sizes are in bytes.
struct Rows {
  const Tensor* tensor;
  int64_t count, width, stride;
  int64_t skipped = 0;  // From the tensor's first element to the first row.

  [[nodiscard]] Rows columns(int64_t begin, int64_t extent) const {
    return {tensor, count, extent, stride, skipped + begin};
  }
  // Every unit that divides this keeps the rows aligned.
  [[nodiscard]] int64_t alignment_bits() const {
    return misalignment(*tensor, concat::widest_unit) | skipped | width | stride;
  }
};

// A row is the axis and the dimensions that lie inside it in the output's memory.
class RowLayout {
 public:
  RowLayout(const Tensor& out, int axis);
  [[nodiscard]] std::optional<Rows> rows_of(const Tensor& tensor) const;

 private:
  std::array<int, SYLVITE_MAX_RANK> innermost_first_;
  int axis_;
};

// One input's rows, and the byte of the output's at which they go.
struct Placed {
  Rows rows;
  int64_t start;
};

void join_rows(Call& call, const ConcatVariants::Choice& choice, const std::vector<Placed>& inputs,
               const Rows& out);

// Gives each unit an innermost dimension of words. The strides must be in units.
void split_into_words(Tensor& units, const concat::Spec& spec);

}  // namespace sylvite::detail
