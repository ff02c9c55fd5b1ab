// Which of a variant's kernels a device gets.
#pragma once

#include <string>
#include <vector>

#include "runtime/core/catalog.h"

namespace sylvite::detail {

// Whether the device can execute the kernel's code.
bool runs_on(const Kernel& kernel, const Device& device);

// The index of the tuning for this device, else for its architecture, else of the default; among
// equals, the one whose workload is nearest in size. -1 if none runs on the device.
int best_tuning(const std::vector<Kernel>& kernels, const Device& device, double size);

// Why `chosen` is the one, for `explain`.
std::string describe_tuning(const Kernel& chosen, const std::vector<Kernel>& kernels,
                            const Device& device);

}  // namespace sylvite::detail
