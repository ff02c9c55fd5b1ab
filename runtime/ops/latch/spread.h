// The step of the detector that shares the first ranks among the regions of the image.
#pragma once

#include "runtime/ops/latch/atlas.h"
#include "runtime/ops/sort/radix_sort.h"

namespace sylvite::latch {

// Make it before `call.start()`, and launch it after.
class Spread {
 public:
  Spread(Call& call, const Levels<int>& image, int cells)
      : call_(&call),
        image_(image),
        find_regions_(choose(call, {Step::regions}, cells)),
        find_turns_(choose(call, {Step::turns}, cells)),
        by_region_(call, cells, {SYLVITE_UINT32, false, rank_bits}, 0),
        regions_(&call.scratch(SYLVITE_UINT32, {cells})),
        grouped_(&call.scratch(SYLVITE_UINT32, {cells})) {}

  // From the cells, strongest first, it makes the keys by which to sort them again.
  void launch(const Tensor& keys, const Tensor& numbers, const Tensor& new_keys) const {
    call_->launch(find_regions_, detail::LatchRegionsArguments()
                                     .keys(keys)
                                     .numbers(numbers)
                                     .width(image_.image_width)
                                     .height(image_.image_height)
                                     .rewritten(*regions_));
    by_region_.launch({*regions_, *grouped_}, std::nullopt, nullptr);
    call_->launch(
        find_turns_,
        detail::LatchTurnsArguments().keys(keys).regions(*regions_).grouped(*grouped_).rewritten(
            new_keys));
  }

 private:
  Call* call_;
  Levels<int> image_;
  Choice find_regions_, find_turns_;
  detail::RadixSort by_region_;
  const Tensor *regions_, *grouped_;
};

}  // namespace sylvite::latch
