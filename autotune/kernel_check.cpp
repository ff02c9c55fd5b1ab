#include "autotune/kernel_check.h"

#include <algorithm>
#include <set>

#include "autotune/dispatch.h"
#include "autotune/lab/staged_problem.h"
#include "runtime/core/context.h"

namespace sylvite::tune {
namespace {

using Problems = std::vector<std::unique_ptr<Problem>>;

// None if the plugin has no such field, or no such value for it.
Problems awkward(const Context& context, const Plugin& plugin, const std::string& call) try {
  return plugin.awkward(context, call);
} catch (const std::invalid_argument&) {
  return {};
} catch (const Error& error) {
  if (error.status() != SYLVITE_INVALID_ARGUMENT) throw;
  return {};
}

}  // namespace

std::vector<detail::Kernel> usable_kernels(const BuiltOperator& op, const Device& device) {
  std::vector<detail::Kernel> usable;
  for (const auto& [variant, sources] : op.variants) {
    std::set<std::string> schedules;  // The catalog lists the best level of CPU first.
    for (const detail::Kernel& kernel : built_kernels(op.name, variant, device)) {
      const detail::Tuning& tuning = kernel.tuning;
      const bool applies =
          tuning.is_default() || std::string(tuning.architecture) == device.architecture;
      if (kernel.entry && applies && schedules.insert(kernel.knobs).second &&
          op.plugin().valid(kernel.spec, kernel.knobs, limits_of(device))) {
        usable.push_back(kernel);
      }
    }
  }
  return usable;
}

Problems problems_for(const Context& context, const BuiltOperator& op,
                      const detail::Kernel& kernel) {
  // A workload takes on the spec's value for each field that the two share, such as a type.
  const Plugin plugin = op.plugin();
  std::string shared;
  for (const auto& [name, value] : parse_assignments(kernel.spec)) {
    const std::string field = std::string(name).append(":").append(value);
    if (!awkward(context, plugin, field).empty()) shared += "," + field;
  }

  const auto misfit = [&](const std::unique_ptr<Problem>& problem) {
    sylvite_call request{};
    request.action = SYLVITE_PLAN;
    request.variants = kernel.variant;
    return call_without_data(context, *problem, request) != SYLVITE_OK;
  };
  for (const std::string& changes : {shared, std::string()}) {
    for (const BuiltWorkload& workload : op.workloads) {
      Problems problems = awkward(context, plugin, workload.call + changes);
      problems.erase(std::remove_if(problems.begin(), problems.end(), misfit), problems.end());
      if (!problems.empty()) return problems;
    }
  }
  return {};
}

KernelCheck check_kernel(const Context& context, const BuiltOperator& op,
                         const detail::Kernel& kernel) {
  KernelCheck result;
  context.get()->overrides = {kernel};
  try {
    for (auto& problem : problems_for(context, op, kernel)) {
      ++result.calls;
      StagedProblem(context, std::move(problem), false).check(kernel.variant);
    }
  } catch (const std::exception& error) {
    result.failure = error.what();
  }
  context.get()->overrides.clear();
  return result;
}

}  // namespace sylvite::tune
