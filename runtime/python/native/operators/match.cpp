#include <sylvite/match.h>

#include "runtime/python/native/binding.h"

namespace sylvite::python {
namespace {

void match(const Runner& runner, nb::handle a, nb::handle b, const Object& valid_a,
           const Object& valid_b, nb::handle matches, nb::handle count, double ratio,
           bool cross_check) {
  const sylvite_match_options options{ratio, cross_check ? 1 : 0};
  runner.run(sylvite_match, array(a, "a").get(), array(b, "b").get(),
             array(valid_a, "valid_a").get(), array(valid_b, "valid_b").get(),
             array(matches, "matches").get(), array(count, "count").get(), &options);
}

const Binding binding([](nb::module_& module) { module.def("match", match); });

}  // namespace
}  // namespace sylvite::python
