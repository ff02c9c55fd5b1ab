// Every kernel that a device can be given, against its operator's reference.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "runtime/check/build_info.h"
#include "runtime/core/catalog.h"

namespace sylvite::checker {

// The default schedules, their fallbacks, and the built or loaded tunings for the device's
// architecture.
std::vector<detail::Kernel> kernels_for(const BuiltOperator& op, const Device& device);

// Small calls that the kernel's variant fits; none if no workload comes near it. If the library
// refuses one as SYLVITE_UNAVAILABLE, `unavailable` gets the message.
Problems problems_for(const Context& context, const BuiltOperator& op, const detail::Kernel& kernel,
                      std::string* unavailable = nullptr);

struct CheckOptions {
  bool quick = false;   // Only the first problem that launches the kernel.
  bool guarded = true;  // If not, each tensor is a whole allocation, as a memory checker needs.
};

struct KernelCheck {
  int calls = 0;  // That launched the kernel.
  std::string failure;
  std::string skipped;  // Why there was no such call, if there was none.
};
KernelCheck check_kernel(const Context& context, const BuiltOperator& op,
                         const detail::Kernel& kernel, CheckOptions options = {});

}  // namespace sylvite::checker
