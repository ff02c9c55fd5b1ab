// Questions put to the library that the tuner was built with.
#pragma once

#include <string>
#include <vector>

#include "autotune/build_info.h"
#include "autotune/task.h"
#include "runtime/core/catalog.h"

namespace sylvite::tune {

// Each throws with the names that there are.
const BuiltOperator& operator_named(const std::string& name);
DeviceInfo local_device(const std::string& name);

// A GPU that is elsewhere, with the widest limits of its back end.
DeviceInfo remote_device(const std::string& backend);

// A CPU context that dispatches as the device would, and so only plans. `device` must outlive it.
Context posing_as(const DeviceInfo& device);

// Calls with the problem's tensors on the context's device and no data: for a plan or a warm-up.
sylvite_status call_without_data(const Context& context, const Problem& problem,
                                 sylvite_call& request);

struct Choice {
  std::string variant;
  std::string spec;
  Setting knobs;  // As the build has them: perhaps only some.
  double size;
};

// The kernels that a workload's call uses, each once.
std::vector<Choice> dispatch(const Context& context, const std::string& op,
                             const std::string& call);

// Every row of the catalog for a variant that runs on the device, stale ones too.
std::vector<detail::Kernel> built_kernels(const std::string& op, const std::string& variant,
                                          const Device& device);
detail::Kernel default_kernel(const std::string& op, const std::string& variant,
                              const Device& device);

}  // namespace sylvite::tune
