// Which of a variant's kernels a device gets.
#pragma once

#include <string>
#include <vector>

#include "runtime/core/catalog.h"
#include "runtime/core/device_fit.h"

namespace sylvite::detail {

// Whose tunings a context takes.
struct TuningSource {
  // Null for its own device's, else its architecture's. Empty for nobody's.
  const char* device = nullptr;

  static TuningSource none() { return {""}; }
  // From "auto", "none" or the name of a device that the build or a loaded pack has tunings from.
  static TuningSource named(const std::string& name, const Device& runner);
};

// The index of the source's tuning, else of the default; among equals, the one whose workload is
// nearest in size. -1 if none runs on the device.
int best_tuning(const std::vector<Kernel>& kernels, const Device& device, TuningSource source,
                double size);

// Why `chosen` is the one, for `explain`.
std::string describe_tuning(const Kernel& chosen, const std::vector<Kernel>& kernels,
                            const Device& device, TuningSource source);

}  // namespace sylvite::detail
