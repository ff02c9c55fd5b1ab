// The C++ form of skeleton.h: `context.run(Skeleton{x, y, 2})`.
#pragma once

#include "sylvite/core.hpp"
#include "sylvite/skeleton.h"

namespace sylvite {

struct Skeleton {
  Tensor x{};
  Tensor y{};
  int radius = 1;

  sylvite_status operator()(sylvite_context* context, sylvite_call* call) const {
    return sylvite_skeleton(context, &x, &y, radius, call);
  }
};

}  // namespace sylvite
