// Dispatch: the first variant of the manifest that fits the call, with its best tuning.
#pragma once

#include <optional>

#include "runtime/core/call.h"
#include "runtime/core/knob_values.h"

namespace sylvite::detail {

struct Picked {
  const Kernel* kernel;
  const KnobValues* values;  // Valid until this thread's next choice.
};

// `size` places this call among the tuned workloads.
std::optional<Picked> try_pick(Call& call, const Catalog& catalog, double size, sdk::Judge judge);
// Fails with the reason if no variant fits both the call and the device.
Picked pick(Call& call, const Catalog& catalog, double size, sdk::Judge judge);

}  // namespace sylvite::detail
