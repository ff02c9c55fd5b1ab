// Loads the pack that sylvite_add_operator made.
#pragma once

#include <string>

#include "sylvite/sdk/catalog.hpp"

namespace sylvite::detail {

// The operator stays until the process ends.
const sdk::Operator& load_operator(const std::string& file);

}  // namespace sylvite::detail
