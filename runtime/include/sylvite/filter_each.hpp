// The C++ form of filter_each.h: `context.run(FilterEach{x, f, y, SYLVITE_EDGES_REFLECT})`.
#pragma once

#include "sylvite/core.hpp"
#include "sylvite/filter_each.h"

namespace sylvite {

struct FilterEach {
  Tensor x{};
  Tensor f{};
  Tensor y{};
  sylvite_edges edges = SYLVITE_EDGES_ZEROS;
  bool flip_filter = false;
  float gain = 1;

  sylvite_status operator()(sylvite_context* context, sylvite_call* call) const {
    return sylvite_filter_each(context, &x, &f, &y, edges, flip_filter ? 1 : 0, gain, call);
  }
};

}  // namespace sylvite
