#include <sylvite/filtered_snake.h>

#include "runtime/python/native/binding.h"

namespace sylvite::python {
namespace {

void filtered_snake(const Runner& runner, nb::handle x, nb::handle alpha, const Object& beta,
                    const Object& fu, const Object& fd, nb::handle y, bool logscale) {
  runner.run(sylvite_filtered_snake, array(x, "x").get(), array(alpha, "alpha").get(),
             array(beta, "beta").get(), array(fu, "fu").get(), array(fd, "fd").get(),
             array(y, "y").get(), logscale ? 1 : 0);
}

void filtered_snake_backward(const Runner& runner, nb::handle dy, nb::handle x, nb::handle alpha,
                             const Object& beta, const Object& fu, const Object& fd, nb::handle dx,
                             nb::handle dalpha, const Object& dbeta, bool logscale) {
  runner.run(sylvite_filtered_snake_backward, array(dy, "dy").get(), array(x, "x").get(),
             array(alpha, "alpha").get(), array(beta, "beta").get(), array(fu, "fu").get(),
             array(fd, "fd").get(), array(dx, "dx").get(), array(dalpha, "dalpha").get(),
             array(dbeta, "dbeta").get(), logscale ? 1 : 0);
}

const Binding binding([](nb::module_& module) {
  module.def("filtered_snake", filtered_snake);
  module.def("filtered_snake_backward", filtered_snake_backward);
});

}  // namespace
}  // namespace sylvite::python
