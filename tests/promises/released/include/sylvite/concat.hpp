// Concat for Context::run. concat.h has the contract.
#pragma once

#include <vector>

#include "sylvite/concat.h"
#include "sylvite/core.hpp"

namespace sylvite {

inline Shape concat_shape(const std::vector<Tensor>& arrays, int axis = 0) {
  Shape shape(SYLVITE_MAX_RANK);
  check(sylvite_concat_shape(arrays.data(), arrays.size(), axis, shape.data()));
  shape.resize(arrays.front().rank);
  return shape;
}

struct Concat {
  std::vector<Tensor> arrays{};
  Tensor out{};
  int axis = 0;

  sylvite_status operator()(sylvite_context* context, sylvite_call* call) const {
    return sylvite_concat(context, arrays.data(), arrays.size(), axis, &out, call);
  }
};

}  // namespace sylvite
