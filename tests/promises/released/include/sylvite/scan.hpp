// The C++ form of scan.h: `context.run(Scan{x, y})`.
#pragma once

#include "sylvite/core.hpp"
#include "sylvite/scan.h"

namespace sylvite {

struct Scan {
  Tensor x{};
  Tensor y{};
  bool inclusive = false;

  sylvite_status operator()(sylvite_context* context, sylvite_call* call) const {
    return sylvite_scan(context, &x, &y, inclusive ? 1 : 0, call);
  }
};

}  // namespace sylvite
