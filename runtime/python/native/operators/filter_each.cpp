#include <sylvite/filter_each.h>

#include "runtime/python/native/binding.h"

namespace sylvite::python {
namespace {

void filter_each(const Runner& runner, nb::handle x, nb::handle f, nb::handle y, int edges,
                 bool flip_filter, float gain) {
  runner.run(sylvite_filter_each, array(x, "x").get(), array(f, "f").get(), array(y, "y").get(),
             edges, flip_filter ? 1 : 0, gain);
}

const Binding binding([](nb::module_& module) { module.def("filter_each", filter_each); });

}  // namespace
}  // namespace sylvite::python
