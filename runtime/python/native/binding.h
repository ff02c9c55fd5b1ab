// An operator joins the module by defining a Binding in operators/<op>.cpp, which is built with it.
#pragma once

#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>

#include <vector>

#include "runtime/python/native/runner.h"

namespace sylvite::python {

// An argument that may be None. The Python layer checks which may.
using Object = std::optional<nb::handle>;

inline Array array(const Object& source, const char* name) {
  return {source.value_or(nb::none()), name};
}

struct Binding {
  using Define = void (*)(nb::module_&);

  explicit Binding(Define define) { all().push_back(define); }

  static std::vector<Define>& all() {
    static std::vector<Define> definitions;
    return definitions;
  }
};

}  // namespace sylvite::python
