#include "generators/bias_act/decomposition.h"

#include <string>

#include "generators/bias_act/algorithm.h"
#include "generators/primitives/real.h"

namespace sylvite::bias_act {
namespace {

using namespace Halide;

using formula::Derivatives;

// These two keep their precision near 0: float32 by a short series there, which is quick, and
// float64 by an identity.
Expr exp_minus_one(const Expr& x, const Expr& exp_x) {
  if (x.type().bits() == 64) return tanh(x / 2) * (1 + exp_x);
  return select(x > -0.0625F, x * (1 + x * (0.5F + x * (1 / 6.0F + x / 24))), exp_x - 1);
}

Expr log_one_plus(const Expr& x, const Machine& machine) {
  if (x.type().bits() == 64) return 2 * atanh(x / (2 + x));
  return select(x < 0.0625F, x * (1 - x * (0.5F - x * (1 / 3.0F - x / 4))),
                quick_log(1 + x, machine));
}

// Every exponential is of a number at most 0, so none overflows, and no form subtracts nearly
// equal numbers.
Derivatives evaluate(Curve curve, const Expr& z, const Expr& alpha, Element stored,
                     const Machine& machine) {
  const Expr zero = cast(z.type(), 0);
  const Expr one = cast(z.type(), 1);
  // Halide's exp on the CPU is wrong for very negative arguments, where the result is 0 anyway.
  const Expr far = z.type().bits() == 32 ? 104 : 746;
  const Expr distance = min(magnitude(z, machine), far);
  const Expr decay = quick_exp(-distance, machine);
  const Expr larger = quick_inverse(1 + decay, machine);
  const Expr smaller = decay * larger;
  const Expr sigmoid = select(z > 0, larger, smaller);
  const Expr bell = larger * smaller;                           // sigmoid'
  const Expr tilt = select(z > 0, -1, 1) * (larger - smaller);  // sigmoid'' / sigmoid'

  switch (curve) {
    case Curve::leaky:
    case Curve::leaky_output:
      return {select(z > 0, z, alpha == 0, zero, alpha * z), select(z > 0, one, alpha), zero};
    case Curve::tanh: {
      const Expr inverse = quick_inverse(1 + decay * decay, machine);
      // With 16-bit types arithmetic limits the speed, and 13 good bits are enough.
      const Expr size = bytes_of(stored) == 2
                            ? select(distance < 0x1p-7F, distance, 2 * inverse - 1)
                            : -exp_minus_one(-2 * distance, decay * decay) * inverse;
      const Expr value = select(z > 0, size, -size);
      const Expr sech = 2 * decay * inverse;
      return {value, sech * sech, -2 * value * sech * sech};
    }
    case Curve::sigmoid: return {sigmoid, bell, bell * tilt};
    case Curve::elu: {
      const Expr decay_minus_one = exp_minus_one(-distance, decay);
      return {select(z > 0, z, alpha * decay_minus_one), select(z > 0, one, alpha * decay),
              select(z > 0, zero, alpha * decay)};
    }
    case Curve::softplus:
      return {select(z > 0, z, zero) + log_one_plus(decay, machine), sigmoid, bell};
    case Curve::swish: return {z * sigmoid, sigmoid + z * bell, bell * (2 + z * tilt)};
  }
  return {};
}

Expr result_of(Curve curve, const Expr& z, const Expr& factor, const Inputs& in, const Spec& spec,
               const Machine& machine) {
  const Derivatives f = evaluate(curve, z, in.alpha, spec.type, machine);
  if (spec.order == 0) return clamp_magnitude(in.gain * f[0], in.clamp, machine);
  const Expr unclamped = curve == Curve::leaky_output ? z : in.gain * f[0];
  const Expr clamped = magnitude(unclamped, machine) > in.clamp;
  return select(clamped, cast(z.type(), 0), in.gain * f[spec.order] * factor);
}

Expr flat_bias(Stages& s, const Inputs& in, const Spec& spec, const Machine& machine) {
  const Var i = s.at[0];
  s.one_bias_per_vector = in.run.value % spec.lanes() == 0;
  const Expr element = select(s.one_bias_per_vector, i / spec.lanes() * spec.lanes(), i);
  const Expr run = in.run.divide(cast<uint32_t>(element), machine);
  const Expr channel = run - in.channels.divide(run, machine) * in.channels.value;
  return in.bias(unsafe_promise_clamped(cast<int>(channel), 0, in.bias.width() - 1));
}

}  // namespace

Stages define(const Inputs& in, const Spec& spec, const Machine& machine) {
  Stages s;
  for (int d = 0; d < spec.rank(); ++d) s.at.emplace_back("index" + std::to_string(d));
  const Var i = s.at[0];
  const auto load = [&](const ImageParam& tensor) {
    s.loaded.emplace_back(tensor.name() + "_loaded");
    s.loaded.back()(s.at) = tensor(s.at);
    if (!spec.paired()) return Expr(s.loaded.back()(s.at));
    const Expr pair = s.loaded.back()(i / 2);
    return cast<uint16_t>(select(i % 2 == 0, pair, pair >> 16));
  };

  s.bias(s.at) = spec.layout == Layout::flat ? flat_bias(s, in, spec, machine) : in.bias(s.at);
  const auto real = [&](const Expr& stored) { return to_real(stored, spec.type, machine); };
  const Expr x = load(in.input);
  const Expr b = select(in.has_bias != 0, s.bias(s.at), cast(x.type(), 0));
  const Expr z = real(x) + real(b);
  Expr factor = cast(z.type(), 1);
  for (const ImageParam& tensor : in.factors) factor *= real(load(tensor));

  Expr result = result_of(Curve::leaky, z, factor, in, spec, machine);
  for (int curve = 1; curve < spec.curves(); ++curve) {
    result = select(in.curve == curve,
                    result_of(static_cast<Curve>(curve), z, factor, in, spec, machine), result);
  }
  s.activated(s.at) = select(holds_nan(x, spec.type) || holds_nan(b, spec.type), z, result);
  const auto rounded = [&](const Expr& value) { return to_stored(value, spec.type, machine); };
  const auto half = [&](int k) {
    return cast<uint32_t>(rounded(s.activated(2 * i + k))) << (16 * k);
  };
  s.stored(s.at) = spec.paired() ? half(0) | half(1) : rounded(s.activated(s.at));
  s.output(s.at) = s.stored(s.at);
  return s;
}

}  // namespace sylvite::bias_act
