#include <nanobind/stl/vector.h>

#include <sylvite/concat.hpp>

#include "runtime/python/native/binding.h"

namespace sylvite::python {
namespace {

// `allocate` maps the result's shape to an array for it, and to what the caller wants back.
nb::object concat(const Runner& runner, const nb::list& sources, int axis,
                  const nb::callable& allocate) {
  std::vector<Array> held;
  std::vector<Tensor> arrays;
  held.reserve(sources.size());
  arrays.reserve(sources.size());
  for (const nb::handle source : sources) {
    const Tensor* tensor = held.emplace_back(source, "each of the arrays").get();
    if (!tensor) throw nb::type_error("none of the arrays may be None");
    arrays.push_back(*tensor);
  }
  const Shape shape = concat_shape(arrays, axis);
  nb::object out;
  call_python([&] { out = allocate(shape); });
  runner.run(sylvite_concat, arrays.data(), arrays.size(), axis, Array(out[0], "out").get());
  return out[1];
}

const Binding binding([](nb::module_& module) { module.def("concat", concat); });

}  // namespace
}  // namespace sylvite::python
