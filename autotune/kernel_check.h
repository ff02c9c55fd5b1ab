// Every kernel that a device can be given, against its operator's reference.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "autotune/build_info.h"
#include "runtime/core/catalog.h"

namespace sylvite::tune {

// The default schedules, and the tunings for the device's architecture, that are within its limits.
std::vector<detail::Kernel> usable_kernels(const BuiltOperator& op, const Device& device);

// Small calls that the kernel's variant fits; none if no workload comes near it.
std::vector<std::unique_ptr<Problem>> problems_for(const Context& context, const BuiltOperator& op,
                                                   const detail::Kernel& kernel);

struct CheckOptions {
  bool quick = false;   // One call of a few tiles.
  bool guarded = true;  // Else each tensor is a whole allocation, as a memory checker needs.
};

struct KernelCheck {
  int calls = 0;  // That launched the kernel.
  std::string failure;
};
KernelCheck check_kernel(const Context& context, const BuiltOperator& op,
                         const detail::Kernel& kernel, CheckOptions options = {});

}  // namespace sylvite::tune
