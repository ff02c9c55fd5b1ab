// A sort as a step of any driver: make it before `call.start()`, and launch it after.
#pragma once

#include <optional>
#include <vector>

#include "runtime/ops/sort/steps.h"

namespace sylvite::detail {

// Both are rank 1 and hold `capacity` elements. `to` may be `from`.
struct SortArray {
  Tensor from, to;
};

class RadixSort {
 public:
  // `value_bytes` is 0, 4 or 8.
  RadixSort(Call& call, int64_t capacity, const SortOrder& order, int value_bytes);

  // `count` is null, or one int32 or uint32 on the device. Items past it are not read or written.
  void launch(const SortArray& keys, const std::optional<SortArray>& values,
              const Tensor* count) const;

 private:
  SortOrder order_;
  int key_words_;
  SortPass pass_;
  std::vector<const Tensor*> spare_;  // Passes take turns to write here and to the output.
};

}  // namespace sylvite::detail
