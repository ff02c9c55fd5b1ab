// The matcher for Context::run. match.h has the contract.
#pragma once

#include <optional>

#include "sylvite/core.hpp"
#include "sylvite/match.h"

namespace sylvite {

struct Match {
  Tensor a{};
  Tensor b{};
  Tensor matches{};
  Tensor count{};
  std::optional<Tensor> valid_a{};
  std::optional<Tensor> valid_b{};
  double ratio = sylvite_match_defaults().ratio;
  bool cross_check = false;

  sylvite_status operator()(sylvite_context* context, sylvite_call* call) const {
    const sylvite_match_options options{ratio, cross_check ? 1 : 0};
    return sylvite_match(context, &a, &b, valid_a ? &*valid_a : nullptr,
                         valid_b ? &*valid_b : nullptr, &matches, &count, &options, call);
  }
};

}  // namespace sylvite
