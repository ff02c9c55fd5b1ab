// The C++ form of bias_act.h: `context.run(BiasAct{x, y, SYLVITE_ACT_LRELU, b})`.
#pragma once

#include <optional>

#include "sylvite/bias_act.h"
#include "sylvite/core.hpp"

namespace sylvite {

struct BiasActOptions : sylvite_bias_act_options {
  BiasActOptions(sylvite_activation activation = SYLVITE_ACT_LINEAR)
      : sylvite_bias_act_options(sylvite_bias_act_defaults(activation)) {}
};

struct BiasAct {
  Tensor x{};
  Tensor y{};
  BiasActOptions options{};
  std::optional<Tensor> b = std::nullopt;

  sylvite_status operator()(sylvite_context* context, sylvite_call* call) const {
    return sylvite_bias_act(context, &x, b ? &*b : nullptr, &y, &options, call);
  }
};

struct BiasActBackward {
  Tensor x{};
  Tensor dy{};
  Tensor dx{};
  BiasActOptions options{};
  std::optional<Tensor> b = std::nullopt;

  sylvite_status operator()(sylvite_context* context, sylvite_call* call) const {
    return sylvite_bias_act_backward(context, &x, b ? &*b : nullptr, &dy, &dx, &options, call);
  }
};

struct BiasActBackwardFromOutput {
  Tensor y{};
  Tensor dy{};
  Tensor dx{};
  BiasActOptions options{};

  sylvite_status operator()(sylvite_context* context, sylvite_call* call) const {
    return sylvite_bias_act_backward_from_output(context, &y, &dy, &dx, &options, call);
  }
};

struct BiasActDoubleBackward {
  Tensor x{};
  Tensor dy{};
  Tensor ddx{};
  Tensor result{};
  BiasActOptions options{};
  std::optional<Tensor> b = std::nullopt;

  sylvite_status operator()(sylvite_context* context, sylvite_call* call) const {
    return sylvite_bias_act_double_backward(context, &x, b ? &*b : nullptr, &dy, &ddx, &result,
                                            &options, call);
  }
};

}  // namespace sylvite
