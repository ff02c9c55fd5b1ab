#include <sylvite/scan.h>

#include "runtime/python/native/binding.h"

namespace sylvite::python {
namespace {

void scan(const Runner& runner, nb::handle x, nb::handle y, bool inclusive) {
  runner.run(sylvite_scan, array(x, "x").get(), array(y, "y").get(), inclusive ? 1 : 0);
}

const Binding binding([](nb::module_& module) { module.def("scan", scan); });

}  // namespace
}  // namespace sylvite::python
