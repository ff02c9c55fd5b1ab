// A workload of a function that a manifest describes. Its fields are the function's sizes and
// scalars, those of the variants' specs, and `function` if the operator has several.
#pragma once

#include <string>
#include <vector>

#include "runtime/sdk/function_arguments.h"

namespace sylvite::checker {

struct FunctionWorkload {
  // Throws std::invalid_argument for a field that is unknown or missing, and Error for a bad value.
  FunctionWorkload(const detail::Catalog& catalog, const Assignments& fields);

  std::size_t index = 0;  // Among the catalog's functions.
  const sdk::Function* function = nullptr;
  const sdk::Form* form = nullptr;  // The last that fits, which is the most general.
  detail::Bindings bindings;
};

// Small workloads like this one, at sizes that tiles do not divide.
std::vector<FunctionWorkload> awkward_workloads(const detail::Catalog& catalog,
                                                const std::string& workload);

}  // namespace sylvite::checker
