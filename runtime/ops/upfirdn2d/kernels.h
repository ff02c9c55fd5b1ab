// upfirdn2d's variants, which several of its drivers choose from.
#pragma once

#include "runtime/core/variants.h"
#include "schedules/upfirdn2d/knobs.h"

namespace sylvite::detail {

const Catalog& upfirdn2d_catalog();

using Upfirdn2dKernels = Variants<upfirdn2d::Spec, upfirdn2d::Knobs>;

inline const Upfirdn2dKernels& upfirdn2d_kernels() {
  return made_once([] { return Upfirdn2dKernels(upfirdn2d_catalog()); });
}

}  // namespace sylvite::detail
