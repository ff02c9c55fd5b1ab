// bias_act and its derivatives, from the textbook formulas in long double.
#pragma once

#include <array>

#include "runtime/check/real_values.h"
#include "sylvite/bias_act.hpp"

namespace sylvite::reference {

// The value, and the first and second derivatives.
inline std::array<long double, 3> activation(const BiasActOptions& options, long double z) {
  const long double s = 1 / (1 + std::exp(-z));
  const long double ds = s / (1 + std::exp(z));
  const auto pieces = [&](long double scale, long double f, long double df, long double ddf) {
    return z > 0 ? std::array{scale * z, scale, 0.0L}
                 : std::array{scale * f, scale * df, scale * ddf};
  };
  const auto elu = [&](long double scale, long double alpha) {
    return pieces(scale, alpha * std::expm1(z), alpha * std::exp(z), alpha * std::exp(z));
  };
  switch (options.act) {
    case SYLVITE_ACT_LINEAR: return {z, 1, 0};
    case SYLVITE_ACT_RELU: return pieces(1, 0, 0, 0);
    case SYLVITE_ACT_LRELU: return pieces(1, options.alpha * z, options.alpha, 0);
    case SYLVITE_ACT_TANH: {
      const long double slope = 1 / (std::cosh(z) * std::cosh(z));
      return {std::tanh(z), slope, -2 * std::tanh(z) * slope};
    }
    case SYLVITE_ACT_SIGMOID: return {s, ds, ds * (1 - 2 * s)};
    case SYLVITE_ACT_ELU: return elu(1, 1);
    case SYLVITE_ACT_SELU: return elu(1.0507009873554804934L, 1.6732632423543772848L);
    case SYLVITE_ACT_SOFTPLUS: return {z > 100 ? z : std::log1p(std::exp(z)), s, ds};
    case SYLVITE_ACT_SWISH: return {z * s, s + z * ds, 2 * ds + z * ds * (1 - 2 * s)};
  }
  return {};
}

// The derivative of `order` at x + b, where b steps on after each `run` elements.
inline Values bias_act(Values x, const Values& b, int64_t run, const BiasActOptions& options,
                       int order) {
  for (std::size_t i = 0; i < x.size(); ++i) {
    const auto f = activation(options, x[i] + (b.empty() ? 0 : b[i / run % b.size()]));
    const auto y = static_cast<double>(options.gain * f[0]);
    const double slope = std::abs(y) > options.clamp ? 0 : options.gain * f[order];
    x[i] = order == 0 ? std::clamp(y, -options.clamp, options.clamp) : slope;
  }
  return x;
}

}  // namespace sylvite::reference
