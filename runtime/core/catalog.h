// The operators that are built into the library. generators/planner writes these functions.
#pragma once

#include <string_view>
#include <vector>

#include "sylvite/sdk/choice.hpp"

namespace sylvite::detail {

using sdk::ArgumentSlot;
using sdk::ArgumentValues;
using sdk::Catalog;
using sdk::Fit;
using sdk::Kernel;
using sdk::Tuning;

const std::vector<const Catalog*>& catalogs();
bool is_built(Backend backend);

// Variants that a release had and this one has not. Forcing one leaves the choice to dispatch.
const std::vector<std::string_view>& retired_variants();

// The devices that this build has tunings from. The list is apart from the catalogs, so that a
// program which chooses its tunings does not link every operator.
struct TunedDevice {
  const char* name;
  Backend backend;
};
const std::vector<TunedDevice>& tuned_devices();

}  // namespace sylvite::detail
