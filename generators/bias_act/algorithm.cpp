#include "generators/bias_act/algorithm.h"

#include <vector>

namespace sylvite::bias_act::formula {
namespace {

using namespace Halide;

// In the order of sylvite_activation.
std::vector<Derivatives> activations(const Expr& z, const Expr& alpha) {
  const Expr zero = cast(z.type(), 0);
  const Expr one = cast(z.type(), 1);
  // z × scale above zero, and another function up to zero.
  const auto rectified = [&](const Expr& scale, const Derivatives& below) -> Derivatives {
    return {select(z > 0, scale * z, below[0]), select(z > 0, scale, below[1]),
            select(z > 0, zero, below[2])};
  };
  const auto exponential = [&](const Expr& scale) -> Derivatives {
    return {scale * (exp(z) - 1), scale * exp(z), scale * exp(z)};
  };
  const Expr selu_scale = cast(z.type(), Expr(1.0507009873554805));
  const Expr selu_alpha = cast(z.type(), Expr(1.6732632423543772));
  const Expr t = tanh(z);
  const Expr s = 1 / (1 + exp(-z));
  const Expr ds = s * (1 - s);
  return {
      {z, one, zero},                                               // linear
      rectified(one, {zero, zero, zero}),                           // relu
      rectified(one, {alpha * z, alpha, zero}),                     // lrelu
      {t, 1 - t * t, -2 * t * (1 - t * t)},                         // tanh
      {s, ds, ds * (1 - 2 * s)},                                    // sigmoid
      rectified(one, exponential(one)),                             // elu
      rectified(selu_scale, exponential(selu_scale * selu_alpha)),  // selu
      {log(1 + exp(z)), s, ds},                                     // softplus
      {z * s, s + z * ds, ds * (2 + z * (1 - 2 * s))},              // swish
  };
}

}  // namespace

Func bias_act(const Func& x, const Func& bias, const Options& options, int order) {
  const std::vector<Var> at(x.dimensions());
  const Expr z = x(at) + bias(at[options.dimension]);
  const auto scaled = [&](int derivative) {
    std::vector<Expr> values;
    for (const Derivatives& each : activations(z, options.alpha)) {
      values.push_back(each.at(derivative));
    }
    return options.gain * mux(options.activation, values);
  };

  Func y("bias_act");
  y(at) = order == 0 ? clamp(scaled(0), -options.clamp, options.clamp)
                     : select(abs(scaled(0)) > options.clamp, 0, scaled(order));
  return y;
}

}  // namespace sylvite::bias_act::formula
