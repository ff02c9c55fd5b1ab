#include <nanobind/stl/tuple.h>
#include <sylvite/bias_act.h>

#include "runtime/python/native/binding.h"

namespace sylvite::python {
namespace {

using BiasActSettings = std::tuple<int, int, double, double, std::optional<double>>;

sylvite_bias_act_options options_of(const BiasActSettings& settings) {
  const auto& [dim, act, alpha, gain, clamp] = settings;
  auto options = sylvite_bias_act_defaults(static_cast<sylvite_activation>(act));
  options.dim = dim;
  options.alpha = alpha;
  options.gain = gain;
  options.clamp = clamp.value_or(options.clamp);
  return options;
}

void forward(const Runner& runner, nb::handle x, const Object& b, nb::handle y,
             const BiasActSettings& settings) {
  const auto options = options_of(settings);
  const Array input = array(x, "x");
  runner.run(sylvite_bias_act, input.get(), array(b, "b").get(), array(y, "y").get(), &options);
}

void backward(const Runner& runner, nb::handle x, const Object& b, nb::handle dy, nb::handle dx,
              const BiasActSettings& settings) {
  const auto options = options_of(settings);
  runner.run(sylvite_bias_act_backward, array(x, "x").get(), array(b, "b").get(),
             array(dy, "dy").get(), array(dx, "dx").get(), &options);
}

void backward_from_output(const Runner& runner, nb::handle y, nb::handle dy, nb::handle dx,
                          const BiasActSettings& settings) {
  const auto options = options_of(settings);
  runner.run(sylvite_bias_act_backward_from_output, array(y, "y").get(), array(dy, "dy").get(),
             array(dx, "dx").get(), &options);
}

void double_backward(const Runner& runner, nb::handle x, const Object& b, nb::handle dy,
                     nb::handle ddx, nb::handle result, const BiasActSettings& settings) {
  const auto options = options_of(settings);
  runner.run(sylvite_bias_act_double_backward, array(x, "x").get(), array(b, "b").get(),
             array(dy, "dy").get(), array(ddx, "ddx").get(), array(result, "result").get(),
             &options);
}

const Binding binding([](nb::module_& module) {
  module.def("bias_act", forward);
  module.def("bias_act_backward", backward);
  module.def("bias_act_backward_from_output", backward_from_output);
  module.def("bias_act_double_backward", double_backward);
});

}  // namespace
}  // namespace sylvite::python
