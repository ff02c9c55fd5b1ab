// Copying slices of a channels-last tensor to or from planes, which is what most kernels are quick
// on.
#pragma once

#include <optional>

#include "generated/upfirdn2d_arguments.h"
#include "runtime/ops/upfirdn2d/planes.h"

namespace sylvite::detail {

// Whether [N, C, H, W] has unit stride along C and not along W, and enough channels that a GPU's
// threads should run along them.
bool is_channels_last(const Tensor& tensor);

class Transposition {
 public:
  enum class Direction : bool { to_planes, from_planes };

  // Whether the device and the tensor call for one.
  static bool is_wanted(const Call& call, const Tensor& tensor);
  // Nothing if none is wanted, or the build has no kernel. `tensor` is as the call declared it.
  static std::optional<Transposition> choose(Call& call, const Tensor& tensor, Direction direction);

  // The elements from one row of the planes to the next.
  [[nodiscard]] int64_t pitch() const;

  // `planar` is [plane, row, column], with that pitch and planes that start at whole words. It
  // stands for the tensor's rows from `first_row` on.
  void launch(Call& call, const Planes& planes, int64_t first_row, const Tensor& planar) const;

 private:
  Transposition(const Variants<upfirdn2d::Spec, upfirdn2d::Knobs>::Choice& choice,
                const Tensor& tensor, Direction direction)
      : choice_(choice), tensor_(&tensor), direction_(direction) {}

  [[nodiscard]] bool rows_join() const;
  void launch_matrices(Call& call, const Tensor& interleaved, const Tensor& planar) const;

  Variants<upfirdn2d::Spec, upfirdn2d::Knobs>::Choice choice_;
  const Tensor* tensor_;
  Direction direction_;
};

}  // namespace sylvite::detail
