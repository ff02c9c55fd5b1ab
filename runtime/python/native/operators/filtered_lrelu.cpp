#include <nanobind/stl/tuple.h>
#include <sylvite/filtered_lrelu.h>

#include "runtime/python/native/filter.h"

namespace sylvite::python {
namespace {

using FilteredLreluSettings =
    std::tuple<int, int, Sides, double, double, std::optional<double>, bool>;

sylvite_filtered_lrelu_options options_of(const OptionalFilter& fu, const OptionalFilter& fd,
                                          const FilteredLreluSettings& settings) {
  const auto& [up, down, padding, gain, slope, clamp, flip_filter] = settings;
  sylvite_filtered_lrelu_options options = sylvite_filtered_lrelu_defaults();
  options.fu = prepared(fu);
  options.fd = prepared(fd);
  options.up = up;
  options.down = down;
  options.padding = padding_of(padding);
  options.gain = gain;
  options.slope = slope;
  options.clamp = clamp.value_or(options.clamp);
  options.flip_filter = flip_filter;
  return options;
}

void lrelu_forward(const Runner& runner, nb::handle x, const Object& b, nb::handle y,
                   const Object& signs, const OptionalFilter& fu, const OptionalFilter& fd,
                   const FilteredLreluSettings& settings) {
  const auto options = options_of(fu, fd, settings);
  const Array input = array(x, "x");
  runner.run(sylvite_filtered_lrelu, input.get(), array(b, "b").get(), array(y, "y").get(),
             array(signs, "signs").get(), &options);
}

void lrelu_derivative(const Runner& runner, bool backward, nb::handle input, nb::handle signs,
                      nb::handle output, const OptionalFilter& fu, const OptionalFilter& fd,
                      const FilteredLreluSettings& settings) {
  const auto options = options_of(fu, fd, settings);
  runner.run(backward ? sylvite_filtered_lrelu_backward : sylvite_filtered_lrelu_tangent,
             array(input, "the gradient").get(), array(signs, "signs").get(),
             array(output, "the result").get(), &options);
}

const Binding binding([](nb::module_& module) {
  module.def("filtered_lrelu", lrelu_forward);
  module.def("filtered_lrelu_derivative", lrelu_derivative);
});

}  // namespace
}  // namespace sylvite::python
